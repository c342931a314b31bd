//! Pushing a template to an uploaded list, where every row ends as one coupon or one failure.
//!
//! One job reads the file into batches. Only when all of it has been read does another deliver
//! them, so a file that is broken half-way sends nothing.

pub mod codes;
mod commands;
pub(super) mod delivery;
pub(super) mod reading;
pub(super) mod recall;
mod recipients;
pub mod workbooks;

use dibs_domain::{id::DistributionId, refusal::Code};
use dibs_lists::Row;

pub use self::commands::{Sending, Upload, cancel, choose, create, revoke, send};
pub use crate::owners::distributions::{
    Distribution, State, erasing::KEPT_DAYS, failures::RowFailure,
};
use crate::{
    Engine, ManagerAuth, Page, Paged, Result,
    owners::distributions::{self, batches, erasing, failures},
};

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: DistributionId) -> Result<Distribution> {
    let found = distributions::get(&mut *engine.db.conn().await?, id).await?;
    if found.shop == auth.shop().id { Ok(found) } else { Err(Code::NotFound.into()) }
}

pub async fn list(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Distribution>> {
    distributions::of_shop(&mut *engine.db.conn().await?, auth.shop().id, page).await
}

/// The first batch of rows, as they were understood.
pub async fn first_rows(engine: &Engine, of: &Distribution) -> Result<Vec<Row>> {
    let batch = batches::after(&mut *engine.db.conn().await?, of, 0).await?;
    Ok(batch.map(|batch| batch.rows).unwrap_or_default())
}

pub async fn failures(engine: &Engine, of: &Distribution, page: Page) -> Result<Paged<RowFailure>> {
    failures::list(&mut *engine.db.conn().await?, of.id, page, u32::MAX).await
}

/// A draft that nobody has sent in all that time is cancelled first.
pub async fn erase_old(engine: &Engine) -> Result<()> {
    let due = erasing::due(&mut *engine.db.conn().await?).await?;
    for id in due {
        let mut tx = engine.db.begin().await?;
        let mut it = distributions::lock(&mut tx, id).await?;
        if it.state == State::Draft {
            it.state = State::Cancelled;
            it.discard_reading();
            distributions::save(&mut tx, &it).await?;
        }
        tx.commit().await?;
        if it.is_finished() {
            erasing::erase(&mut *engine.db.conn().await?, &it).await?;
        }
    }
    Ok(())
}
