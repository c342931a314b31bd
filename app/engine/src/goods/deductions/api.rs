//! The entry points for deductions, which take units of several SKUs, all or none, and for their
//! returns. They commit in groups for each shop.

use dibs_domain::{
    deduction::{Deduction, RequestedUnits, Return, Units},
    reference::Reference,
    staff::Permission,
};
use dibs_infra::{Result, boxed, idempotency::Put};

use super::{
    queue,
    request::{Operation, Outcome, Request},
};
use crate::{goods::GoodsContext, shops::StaffAuth};

/// Takes all the lines from stock, or none. Repeating the request under the same `reference`
/// returns the first deduction.
#[boxed]
pub async fn deduct(
    cx: &GoodsContext,
    auth: &StaffAuth,
    reference: &str,
    lines: &[Units],
) -> Result<Put<Deduction>> {
    submit(cx, auth, reference, None, RequestedUnits::read(lines)?).await
}

/// Returns units of an existing deduction to stock, never more than it still has out. The pair
/// holds the deduction's reference and the return's own.
#[boxed]
pub async fn give_back(
    cx: &GoodsContext,
    auth: &StaffAuth,
    (deduction_ref, reference): (&str, &str),
    lines: &[Units],
) -> Result<Put<Return>> {
    let (reference, requested) =
        (Reference::parse(reference, "ref")?, RequestedUnits::read(lines)?);
    let new_return = Return { reference: reference.clone(), lines: requested.units() };
    Ok(Put {
        value: new_return,
        is_new: submit(cx, auth, deduction_ref, Some(reference), requested).await?.is_new,
    })
}

/// Looks up a deduction. The look-up waits in the shop's queue, so a caller whose request timed out
/// finds whatever that request made.
#[boxed]
pub async fn get(cx: &GoodsContext, auth: &StaffAuth, reference: &str) -> Result<Deduction> {
    Ok(enqueue(cx, auth, Operation::LookUp(Reference::parse(reference, "ref")?)).await?.value)
}

/// Queues a deduction, or a return if `returning` holds the return's reference.
async fn submit(
    cx: &GoodsContext,
    auth: &StaffAuth,
    deduction_ref: &str,
    returning: Option<Reference>,
    requested: RequestedUnits,
) -> Result<Outcome> {
    let request =
        Request { reference: Reference::parse(deduction_ref, "ref")?, returning, requested };
    enqueue(cx, auth, Operation::Change(request)).await
}

/// Checks the caller's permission, queues the operation and waits for its outcome.
async fn enqueue(cx: &GoodsContext, auth: &StaffAuth, operation: Operation) -> Result<Outcome> {
    auth.require(Permission::Checkout)?;
    cx.state.deductions.submit(&cx.for_batches().infra, auth.shop().id, operation, queue::run).await
}
