//! Dibs as the stock keeper of a shop's own system: deductions of several SKUs, all or none, and
//! their returns. They commit in groups for each shop.

mod batch;
mod sorting;

use dibs_domain::{
    deduction::{Deduction, Return, Units, Wanted},
    id::ShopId,
    reference::Reference,
    refusal::Code,
    staff::Power,
};

use self::batch::{Outcome, Request};
use super::checkout::Put;
use crate::{Engine, Pass, Result, mechanisms::batcher::Batcher, owners::deductions};

pub(crate) type Memory = Batcher<ShopId, Request, Outcome>;

pub async fn deduct(
    engine: &Engine,
    pass: &Pass,
    reference: &str,
    lines: &[Units],
) -> Result<Put<Deduction>> {
    submit(engine, pass, reference, None, Wanted::read(lines)?).await
}

/// Never more than is still out, and never without a deduction.
pub async fn give_back(
    engine: &Engine,
    pass: &Pass,
    (of, reference): (&str, &str),
    lines: &[Units],
) -> Result<Put<Return>> {
    let (reference, wanted) = (Reference::parse(reference, "ref")?, Wanted::read(lines)?);
    let it = Return { reference: reference.clone(), lines: wanted.units() };
    Ok(Put { it, is_new: submit(engine, pass, of, Some(reference), wanted).await?.is_new })
}

/// It waits for any batch that is committing, so that after a time-out it finds what that made.
pub async fn get(engine: &Engine, pass: &Pass, reference: &str) -> Result<Deduction> {
    pass.require(Power::Checkout)?;
    let (shop, reference) = (pass.shop().id, Reference::parse(reference, "ref")?);
    let mut tx = engine.db.begin().await?;
    deductions::lock(&mut tx, shop).await?;
    let found = deductions::by_refs(&mut tx, shop, &[&reference]).await?.pop();
    tx.commit().await?;
    Ok(found.ok_or(Code::NotFound)?)
}

async fn submit(
    engine: &Engine,
    pass: &Pass,
    of: &str,
    returning: Option<Reference>,
    wanted: Wanted,
) -> Result<Outcome> {
    pass.require(Power::Checkout)?;
    let request = Request { reference: Reference::parse(of, "ref")?, returning, wanted };
    engine.deductions.submit(engine.for_batches(), pass.shop().id, request, batch::run).await
}
