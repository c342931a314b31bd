//! A payment, its states, and the rules for moving between them.

use dibs_domain::{
    id::{OrderId, PaymentId, SaleId, ShopId},
    locale::Locale,
    money::Currency,
    order::{Order, Status},
};
use dibs_infra::payments::{Dispute, Refund, RefundState};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

/// A page ends by itself after this long. Stripe wants at least 30 minutes.
const PAGE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
/// A provider may replay a 500 for ever under one idempotency key, so the key is changed after this
/// many.
const FAILURES_PER_KEY: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = PaymentStatus)]
pub enum State {
    /// The buyer has pressed Pay, and the page is not yet made.
    Starting,
    Open,
    /// The page has ended with no payment.
    Closed,
    /// The money was taken, and its order has not yet accepted or refused it.
    Taken,
    /// It pays for its order.
    Paid,
    Refunding,
    Refunded,
    RefundFailed,
    /// The refund failed, and the shop has returned the money in another way.
    RefundedByHand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RefundCause {
    /// The shop refunded the order, in Dibs or at the provider.
    OrderRefunded,
    TooLate,
    Cancelled,
    PaidTwice,
    WrongAmount,
}

/// What a buyer is told about a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Notice {
    Receipt,
    /// The provider has accepted the refund.
    Refund,
    /// The refund has failed.
    Failure,
}

/// What a payment's page is made from. It is stored as JSON, so the names must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub description: String,
    pub currency: Currency,
    pub language: Locale,
    /// The whole address of the order's page.
    pub order_url: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payment {
    pub id: PaymentId,
    pub shop: ShopId,
    pub sale: SaleId,
    pub order: OrderId,
    /// The provider's id for the account that it goes into.
    pub(super) account: String,
    pub is_test: bool,
    pub request: Request,
    pub state: State,
    /// The order's total, or once money has been taken, how much.
    pub amount: i64,
    pub(super) page_id: Option<String>,
    pub(super) page_url: Option<String>,
    /// The provider's id for the money that was taken. It becomes the order's payment reference.
    pub reference: Option<String>,
    pub refund_cause: Option<RefundCause>,
    /// The refund that is being waited for. While there is one, no other is asked for.
    pub(super) refund_id: Option<String>,
    /// How much the provider has returned.
    pub refunded: i64,
    /// The state of its disputes, as the provider last listed them.
    pub dispute: Option<Dispute>,
    /// The provider's words, if it refused the page or the refund.
    pub refusal: Option<String>,
    /// Counts the provider's server errors. The idempotency key is derived from this count.
    pub(super) failures: u32,
    /// True if an event has said that the provider's record differs from this one.
    pub(super) has_news: bool,
    /// The last notice that was queued for the buyer.
    pub(super) told: Option<Notice>,
    /// The number of the job that follows it. A job with an older number stops.
    pub(super) wakes: u32,
    pub created_at: Timestamp,
    /// When its state last changed, or it was last woken.
    pub(super) changed_at: Timestamp,
}

impl State {
    /// True until the page has ended, in a payment or without one.
    pub(super) fn has_live_page(self) -> bool {
        matches!(self, Self::Starting | Self::Open)
    }
}

impl Payment {
    /// True if the buyer's bank has taken the money back, or may do so.
    pub fn is_disputed(&self) -> bool {
        matches!(self.dispute, Some(Dispute::Open | Dispute::Lost))
    }

    /// True if its refund has failed, and no dispute may return the money instead.
    pub fn is_owed(&self) -> bool {
        self.state == State::RefundFailed && !self.is_disputed()
    }

    /// True if it is to be refunded, and the provider has neither accepted nor refused that yet.
    pub fn is_refund_unanswered(&self) -> bool {
        self.state == State::Refunding && self.refund_id.is_none()
    }

    pub(super) fn page_ends_at(&self) -> Timestamp {
        self.created_at + PAGE_LIFETIME
    }

    /// Returns the idempotency key of the call that makes its `page` or its `refund`.
    pub(super) fn key(&self, purpose: &str) -> String {
        format!("dibs-{purpose}-{}-{}", self.id, self.failures / FAILURES_PER_KEY)
    }

    /// Replaces its job with one that runs at once, when the change is saved.
    pub(super) fn wake(&mut self) {
        self.wakes += 1;
    }

    /// Returns the notice that is true of it now, if there is one.
    pub(super) fn notice(&self) -> Option<Notice> {
        match self.state {
            State::Paid => Some(Notice::Receipt),
            State::Refunding if self.is_refund_unanswered() => None,
            State::Refunding | State::Refunded => Some(Notice::Refund),
            _ => self.is_owed().then_some(Notice::Failure),
        }
    }

    pub(super) fn notice_due(&self) -> Option<Notice> {
        self.notice().filter(|notice| self.told != Some(*notice))
    }

    pub(super) fn start_refund(&mut self, cause: RefundCause) {
        (self.state, self.refund_cause) = (State::Refunding, Some(cause));
    }

    /// Makes the job ask for a failed refund again, under a new idempotency key.
    pub(super) fn retry_refund(&mut self) {
        (self.state, self.refund_id, self.refusal) = (State::Refunding, None, None);
        self.failures += FAILURES_PER_KEY;
        self.wake();
    }

    /// Brings it into line with its order, at the end of a batch of changes to orders.
    /// `was_offered` is true if that batch was asked to pay the order with it.
    pub(super) fn follow_order(&mut self, order: &Order, was_offered: bool) {
        let paid_with = order.payment.as_ref().map(|paid| paid.reference.as_str());
        let pays_for_it = paid_with.is_some() && paid_with == self.reference.as_deref();
        match (self.state, order.state) {
            (State::Taken, Status::Paid) if pays_for_it => self.state = State::Paid,
            (State::Taken | State::Paid, Status::Refunded) if pays_for_it => {
                self.start_refund(RefundCause::OrderRefunded);
                self.wake();
            }
            (State::Taken, state) if was_offered => self.start_refund(match state {
                Status::Cancelled => RefundCause::Cancelled,
                Status::Paid | Status::Refunded => RefundCause::PaidTwice,
                Status::Unpaid | Status::Expired => RefundCause::TooLate,
            }),
            (State::Starting | State::Open, state) if state != Status::Unpaid => self.wake(),
            _ => {}
        }
    }

    /// Returns the id of one of these refunds, if those that have not failed add up to all of it.
    pub(super) fn covering_refund(&self, refunds: &[Refund]) -> Option<String> {
        let standing = || refunds.iter().filter(|it| !matches!(it.state, RefundState::Failed(_)));
        let is_covered = standing().map(|refund| refund.amount).sum::<i64>() >= self.amount;
        standing().next().filter(|_| is_covered).map(|refund| refund.id.clone())
    }

    /// Takes in the provider's list of its refunds, and why a new one was refused, if one was.
    pub(super) fn follow_refunds(&mut self, refunds: &[Refund], refusal: Option<&String>) {
        let succeeded = refunds.iter().filter(|refund| refund.state == RefundState::Succeeded);
        (self.refunded, self.has_news) = (succeeded.map(|refund| refund.amount).sum(), false);
        if matches!(self.state, State::Paid | State::RefundedByHand) {
            return;
        }
        if let Some(id) = self.covering_refund(refunds) {
            let is_done = self.refunded >= self.amount;
            self.state = if is_done { State::Refunded } else { State::Refunding };
            (self.refund_id, self.refusal) = (Some(id), None);
            return;
        }
        let failure = refunds.iter().find_map(|refund| match &refund.state {
            RefundState::Failed(why) => Some(why),
            RefundState::Pending | RefundState::Succeeded => None,
        });
        self.state = State::RefundFailed;
        self.refusal = refusal.or(failure).cloned().or(self.refusal.take());
    }
}
