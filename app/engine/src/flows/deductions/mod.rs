//! Dibs as the stock keeper of a shop's own system: deductions of several SKUs, all or none, and
//! their returns. They commit in groups for each shop.

mod batch;
mod queue;
mod sorting;

use dibs_domain::{
    deduction::{Deduction, Return, Units, Wanted},
    id::ShopId,
    reference::Reference,
    staff::Power,
};

use self::{
    batch::{Outcome, Request},
    queue::Asked,
};
use super::checkout::Put;
use crate::{Engine, Result, StaffAuth, mechanisms::batcher::Batcher};

pub(crate) type Memory = Batcher<ShopId, Asked, Outcome>;

pub async fn deduct(
    engine: &Engine,
    auth: &StaffAuth,
    reference: &str,
    lines: &[Units],
) -> Result<Put<Deduction>> {
    submit(engine, auth, reference, None, Wanted::read(lines)?).await
}

/// Never more than is still out, and never without a deduction.
pub async fn give_back(
    engine: &Engine,
    auth: &StaffAuth,
    (of, reference): (&str, &str),
    lines: &[Units],
) -> Result<Put<Return>> {
    let (reference, wanted) = (Reference::parse(reference, "ref")?, Wanted::read(lines)?);
    let it = Return { reference: reference.clone(), lines: wanted.units() };
    Ok(Put { it, is_new: submit(engine, auth, of, Some(reference), wanted).await?.is_new })
}

/// It waits its turn, so that after a time-out it finds what the lost request made.
pub async fn get(engine: &Engine, auth: &StaffAuth, reference: &str) -> Result<Deduction> {
    Ok(ask(engine, auth, Asked::LookUp(Reference::parse(reference, "ref")?)).await?.it)
}

async fn submit(
    engine: &Engine,
    auth: &StaffAuth,
    of: &str,
    returning: Option<Reference>,
    wanted: Wanted,
) -> Result<Outcome> {
    let request = Request { reference: Reference::parse(of, "ref")?, returning, wanted };
    ask(engine, auth, Asked::Change(request)).await
}

async fn ask(engine: &Engine, auth: &StaffAuth, asked: Asked) -> Result<Outcome> {
    auth.require(Power::Checkout)?;
    engine.deductions.submit(engine.for_batches(), auth.shop().id, asked, queue::run).await
}
