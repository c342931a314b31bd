//! A change to one order, as it waits in its queue.

use dibs_domain::{id::OrderId, reference::Reference};
use serde::Serialize;

use crate::shops::StaffAuth;

pub struct Change {
    pub order: OrderId,
    pub verb: Verb,
    /// The staff member or API key that asked. It is `None` for the buyer, and for an expiry.
    pub staff: Option<StaffAuth>,
    /// The request's `Idempotency-Key`, if it had one.
    pub key: Option<String>,
}

/// What a change does. Its serialised form is hashed for idempotency keys, so keep the names.
#[derive(Serialize)]
pub enum Verb {
    /// Marks the order paid, with the payment's reference.
    Pay(Reference),
    Cancel,
    Refund,
    /// Records that the goods were handed over.
    Collect,
    /// Expires the order if it is unpaid and its time is up.
    Lapse,
}
