//! The jobs and messages that payments queue.

use dibs_domain::id::{PaymentId, ShopId};
use dibs_infra::{
    jobs::{Job, Queue},
    payments::Change,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::payment::Notice;
use crate::notify::messages::{self, Message, Textable};

// Each queue has room for the lanes of many shops whose calls hang.

/// Calls that somebody is waiting for.
const PAYMENTS: Queue = Queue { name: "payments", concurrency: 512 };
/// Calls that poll for changes whose events may have been lost. A shop has one lane here and
/// several in [`PAYMENTS`], so these get a small share of its pace while it is busy.
const POLLS: Queue = Queue { name: "payment_polls", concurrency: 128 };
/// With this many lanes, a shop's calls keep their pace even if each takes most of a second.
const LANES_PER_SHOP: u64 = 4;

/// Takes a payment's next steps now, unless it has been woken again since.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FollowPayment {
    pub shop: ShopId,
    pub payment: PaymentId,
    pub wake: u32,
}

impl Job for FollowPayment {
    const KIND: &str = "follow_payment";
    const QUEUE: Queue = PAYMENTS;

    fn lane(&self) -> u64 {
        let share = rand::random::<u64>() % LANES_PER_SHOP;
        self.shop.0.wrapping_mul(LANES_PER_SHOP).wrapping_add(share)
    }
}

/// Goes on following a payment that is waiting for its buyer or its provider.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct PollPayment(pub FollowPayment);

impl Job for PollPayment {
    const KIND: &str = "poll_payment";
    const QUEUE: Queue = POLLS;

    fn lane(&self) -> u64 {
        self.0.shop.0
    }
}

/// Passes word of a refund or a dispute on to its payment.
#[derive(Serialize, Deserialize)]
pub struct NotePaymentChange {
    pub shop: ShopId,
    pub change: Change,
    pub heard_at: Timestamp,
}

impl Job for NotePaymentChange {
    const KIND: &str = "note_payment_change";
    const QUEUE: Queue = PAYMENTS;

    fn lane(&self) -> u64 {
        self.shop.0
    }
}

/// Reads the refunds and disputes of a shop's account, in case their events never came.
#[derive(Serialize, Deserialize)]
pub struct CatchUpPayments {
    pub shop: ShopId,
}

impl Job for CatchUpPayments {
    const KIND: &str = "catch_up_payments";
    const QUEUE: Queue = POLLS;

    fn lane(&self) -> u64 {
        self.shop.0
    }
}

/// Sends a buyer a receipt, or tells them that a refund is on its way or has failed.
#[derive(Serialize, Deserialize)]
pub struct MailPayment {
    pub payment: PaymentId,
    pub notice: Notice,
    /// The payment's count of wakes, which gives the notice of a second refund an id of its own.
    #[serde(default)]
    pub wakes: u32,
}

impl Message for MailPayment {
    const KIND: &str = "mail_payment";
    const PRIORITY: Queue = messages::WINNER;
}

impl Textable for MailPayment {
    const TEXT_KIND: &str = "text_payment";
    const TEXT_PRIORITY: Queue = messages::WINNER_TEXT;
}
