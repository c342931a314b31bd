//! A change to one order, as it waits in its queue.

use dibs_domain::{
    id::{AccountId, BranchId, OrderId},
    order::Fulfilment,
    reference::Reference,
    shipping::Tracking,
};
use jiff::Timestamp;
use serde::Serialize;

use crate::shops::StaffAuth;

pub struct Change {
    pub order: OrderId,
    pub verb: Verb,
    /// The staff member or API key that asked. It is `None` for the buyer, and for Dibs itself.
    pub staff: Option<StaffAuth>,
    /// The request's `Idempotency-Key`, if it had one.
    pub key: Option<String>,
    /// The press of a till's button that asked, if one did.
    pub press: Option<Press>,
}

/// One press of a till's button. A retry of it has the same reference.
pub struct Press {
    pub reference: Reference,
    /// The branch that the till is at.
    pub branch: Option<BranchId>,
}

/// What a change does. Its serialised form is hashed for idempotency keys, so keep the names.
#[derive(Serialize)]
pub enum Verb {
    /// Marks the order paid, with the payment's reference. At a till it hands the goods over too,
    /// unless they are to be shipped.
    Pay(Reference),
    Cancel,
    Refund,
    /// Records that the goods were handed over.
    Fulfil,
    /// Records that the goods were shipped.
    Ship(Tracking),
    /// Replaces the carrier and the number of an order that was shipped.
    Retrack(Tracking),
    /// Expires the order if it is unpaid and its time is up.
    Lapse,
}

impl Change {
    /// Returns the account of the member of staff who asked, if one did.
    pub fn cashier(&self) -> Option<AccountId> {
        self.staff.as_ref()?.actor().account()
    }

    /// Returns the reference of the card payment that this change offers, if Dibs itself took one.
    pub fn card_payment(&self) -> Option<&str> {
        match &self.verb {
            Verb::Pay(reference) if self.staff.is_none() => Some(reference.as_str()),
            _ => None,
        }
    }

    /// Returns the record of this change handing the goods over at `time`.
    pub fn fulfilment(&self, time: Timestamp) -> Fulfilment {
        Fulfilment {
            time,
            by: self.cashier(),
            branch: self.press.as_ref().and_then(|press| press.branch),
            is_at_till: self.press.is_some(),
            press: self.press.as_ref().map(|press| press.reference.clone()),
        }
    }
}
