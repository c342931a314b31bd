//! When an order must be paid. The time of a draw's winner starts when their message has left.

use jiff::{SignedDuration, Timestamp};

use crate::{
    order::{Order, Status},
    sale::Sale,
};

/// A winner's time to pay starts this long after their win, if no message to them has left by then.
const LONGEST_WAIT_FOR_MESSAGE: SignedDuration = SignedDuration::from_hours(1);

/// Returns the deadline that an order is stored with if it is placed now. In a draw, the sending of
/// the winner's message then brings it forward.
pub fn latest_deadline(sale: &Sale, now: Timestamp) -> Timestamp {
    let start = if sale.is_draw() { now + LONGEST_WAIT_FOR_MESSAGE } else { now };
    deadline(sale, start)
}

fn deadline(sale: &Sale, start: Timestamp) -> Timestamp {
    start + SignedDuration::from_secs(sale.pay_within_seconds.into())
}

impl Order {
    /// Returns the deadline to show. While a winner's message waits, that is the one that they would
    /// have if it left now, so a deadline that was shown can move only to a later time.
    pub fn pay_by(&self, sale: &Sale, now: Timestamp) -> Timestamp {
        match sale.is_draw() && self.state == Status::Unpaid {
            true => self.expires_at.min(deadline(sale, now)),
            false => self.expires_at,
        }
    }
}
