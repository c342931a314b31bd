//! What is known of an order's parcel, and for how long its address may be changed and is kept.

use jiff::{SignedDuration, Timestamp};

use super::{address::Address, delivery::Delivery, tracking::Tracking};
use crate::{
    order::{Order, Status},
    refusal::{Code, Reason, Refusal},
};

/// Dibs is not told of the delivery, so this leaves time for the journey and for a return.
pub const KEPT_DAYS_AFTER_SHIPPING: i64 = 90;
/// A pre-order may wait for months.
const KEPT_DAYS_WHILE_TO_PACK: i64 = 365;
/// An order that has expired may still be paid late.
const KEPT_DAYS_IF_NOT_SHIPPED: i64 = 30;

/// Where an order goes, and how. It is empty for one that is picked up.
#[derive(Clone, Debug, Default)]
pub struct Parcel {
    /// It is `None` until the buyer gives one, and again once that is deleted.
    pub address: Option<Address>,
    pub address_changed_at: Option<Timestamp>,
    /// True if another buyer has an unpaid or paid order for this address in the same sale.
    pub is_address_shared: bool,
    /// True if the card payment for the order has a dispute that is open or lost.
    pub is_disputed: bool,
    pub tracking: Tracking,
}

/// Refuses unless the buyer may give or change the order's address, which is until it ships.
pub fn check_address_is_open(
    delivery: &Delivery,
    order: &Order,
    now: Timestamp,
) -> Result<(), Refusal> {
    let reason = match order.status(now) {
        _ if delivery.is_pickup() => Reason::OrderIsPickedUp,
        _ if order.fulfilment.is_some() => Reason::OrderShipped,
        Status::Unpaid | Status::Paid => return Ok(()),
        _ => Reason::OrderNeedsNoAddress,
    };
    Err(Code::Conflict.because(reason))
}

/// Returns when to delete the address of an order that has just changed, or whose address has.
pub fn address_expiry(order: &Order, now: Timestamp) -> Timestamp {
    let (from, days) = match (&order.fulfilment, order.state) {
        (Some(shipped), _) => (shipped.time, KEPT_DAYS_AFTER_SHIPPING),
        (None, Status::Paid) => (now, KEPT_DAYS_WHILE_TO_PACK),
        (None, Status::Unpaid) => (order.expires_at, KEPT_DAYS_IF_NOT_SHIPPED),
        (None, _) => (now, KEPT_DAYS_IF_NOT_SHIPPED),
    };
    from + SignedDuration::from_secs(days * 24 * 60 * 60)
}
