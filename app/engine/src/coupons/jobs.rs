//! The jobs and messages that this feature queues.

use dibs_domain::id::{Campaign, CouponId, ShopId};
use dibs_infra::jobs::{Job, Queue};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::notify::{
    messages::{self, Message, Textable},
    webhooks,
};

/// Mails a coupon that was sent to a list or given to one person.
#[derive(Serialize, Deserialize)]
pub struct MailCoupon {
    pub coupon: CouponId,
}

impl Message for MailCoupon {
    const KIND: &str = "mail_coupon";
    const PRIORITY: Queue = messages::BULK;
}

impl Textable for MailCoupon {
    const TEXT_KIND: &str = "text_coupon";
    const TEXT_PRIORITY: Queue = messages::BULK_TEXT;
}

/// Tells the holder of a coupon that it will soon expire.
#[derive(Serialize, Deserialize)]
pub struct MailExpiry {
    pub coupon: CouponId,
}

impl Message for MailExpiry {
    const KIND: &str = "mail_expiry";
    const PRIORITY: Queue = messages::BULK;
}

/// Waits until shortly before an opening, then queues a mail for each reminder. A drop queues one
/// when it is paused, resumed or moved. `reminders` runs it.
#[derive(Serialize, Deserialize)]
pub struct Remind {
    pub of: Campaign,
}

impl Job for Remind {
    const KIND: &str = "remind";
    const QUEUE: Queue = messages::REMINDER;
}

/// Tells a shop's webhooks of the coupons that one batch issued. It holds only their ids, so that
/// the batch writes little under its lock.
#[derive(Serialize, Deserialize)]
pub struct AnnounceIssued {
    pub shop: ShopId,
    pub coupons: Vec<CouponId>,
    /// The expiry that they were issued with, which a refund may since have put off.
    pub expires_at: Timestamp,
}

impl Job for AnnounceIssued {
    const KIND: &str = "announce_issued";
    const QUEUE: Queue = webhooks::Message::QUEUE;

    fn lane(&self) -> u64 {
        self.shop.0
    }
}
