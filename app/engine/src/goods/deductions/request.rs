//! A deduction, a return or a look-up, as it waits in its queue.

use std::collections::BTreeSet;

use dibs_domain::{
    deduction::{Deduction, RequestedUnits},
    reference::Reference,
};
use dibs_infra::idempotency::Put;

/// A deduction to make, or a return against one.
pub struct Request {
    /// The deduction's reference.
    pub reference: Reference,
    /// The return's own reference, or `None` for a deduction.
    pub returning: Option<Reference>,
    pub requested: RequestedUnits,
}

/// The deduction as an operation left it, and whether the operation changed anything.
pub type Outcome = Put<Deduction>;

impl Request {
    /// Returns the distinct SKUs that the requests name, sorted.
    pub fn skus(requests: Vec<&Self>) -> Vec<&str> {
        let skus =
            requests.into_iter().flat_map(|request| request.requested.iter()).map(|(sku, _)| sku);
        skus.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// One item in a shop's deduction queue.
pub enum Operation {
    Change(Request),
    LookUp(Reference),
}
