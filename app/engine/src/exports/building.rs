//! The job that builds an export.

use std::time::Duration;

use dibs_domain::{
    id::{ExportId, ShopId},
    refusal::Code,
};
use dibs_infra::{Error, Result, boxed, files, jobs::Next};
use tokio::time::sleep;

use super::{context::ExportsContext, export::State, sources, store};
use crate::{localizer::Localizer, quotas, shops};

const HEARTBEAT_EVERY: Duration = Duration::from_secs(2);

/// Builds an export, unless it has been cancelled. An error ends the export and is not tried again,
/// since its asker is waiting for an answer. If two workers build it, the first to finish wins.
#[boxed]
pub(super) async fn run(
    cx: &ExportsContext,
    localizer: &dyn Localizer,
    shop: ShopId,
    id: ExportId,
) -> Result<Next> {
    // Mark the export as begun before any row is read. A request that shares a still queued export
    // then gets rows that are no older than that request.
    if !heartbeat(cx, id).await? {
        return Ok(Next::Done);
    }
    let built = tokio::select! {
        built = build(cx, localizer, shop, id) => built,
        () = until_unwanted(cx, id) => return Ok(Next::Done),
    };
    let (state, file) = match built {
        Ok(file) => (State::Ready, Some(file)),
        Err(Error::Refused(refusal)) => (State::refused_by(&refusal), None),
        Err(Error::Failed(error)) => {
            tracing::error!(export = id.0, "an export failed: {error:#}");
            (State::Failed, None)
        }
    };
    let mut conn = cx.infra.db.conn().await?;
    let is_first = store::finish(&mut conn, id, state, file).await?;
    if let Some(file) = file.filter(|_| !is_first) {
        files::delete(&mut conn, file).await?;
    }
    store::trim(&mut conn, shop, quotas::KEPT_EXPORTS, quotas::WORKBOOK_BYTES).await?;
    Ok(Next::Done)
}

/// Writes the workbook with the rights that its asker has now, and returns the stored file's id.
#[boxed]
async fn build(
    cx: &ExportsContext,
    localizer: &dyn Localizer,
    shop: ShopId,
    id: ExportId,
) -> Result<u64> {
    cx.infra.require_space(0)?;
    let request = store::get(&mut *cx.infra.db.conn().await?, shop, id).await?.request;
    let auth = shops::authorize_again(&cx.shops, request.asker, shop).await?.manage_branches()?;
    if !request.belongs_to(&auth) {
        return Err(Code::Forbidden.into());
    }
    let written = sources::write(cx, localizer, &auth, &request.subject, request.language).await?;
    let [file] = cx.infra.ids.array().await?;
    // A distribution owns its workbooks, so that erasing it deletes them too.
    let owner = request.subject.distribution().map_or(shop.0, |list| list.0);
    files::store_transient(&cx.infra, file, written.path(), owner).await?;
    Ok(file)
}

async fn heartbeat(cx: &ExportsContext, id: ExportId) -> Result<bool> {
    store::heartbeat(&mut *cx.infra.db.conn().await?, id).await
}

/// Sends heartbeats, and returns once the export is cancelled or another worker has finished it.
async fn until_unwanted(cx: &ExportsContext, id: ExportId) {
    loop {
        sleep(HEARTBEAT_EVERY).await;
        if let Ok(false) = heartbeat(cx, id).await {
            return;
        }
    }
}
