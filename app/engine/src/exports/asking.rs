//! Asks for an export and waits for it, or cancels it.

use std::time::{Duration, Instant};

use dibs_domain::{
    id::{ExportId, ShopId},
    locale::Locale,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Result, boxed, files,
    jobs::{self, Job},
    locks,
};
use tokio::time::sleep;

use super::{
    context::ExportsContext,
    export::{Request, State},
    jobs::BuildExport,
    reads::{self, Exported},
    sources, store,
    subject::Subject,
};
use crate::{
    quotas,
    shops::{self, BranchManagerAuth},
};

/// A program waits this long for a worker, or for a distribution's workbook. It is then answered
/// `busy`, and the job goes on.
const MAX_WAIT: Duration = Duration::from_secs(55);
/// After this long, a program or its proxy may have given up on a distribution's workbook. That
/// cannot be seen from here, so the workbook is kept for its next try.
const PATIENCE: Duration = Duration::from_secs(20);
/// A browser waits this long, and is then sent to the export's page.
const MAX_BROWSER_WAIT: Duration = Duration::from_secs(5);
/// The pause between two looks at an export starts at this, and grows by a quarter each time.
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const MAX_PAUSE: Duration = Duration::from_millis(250);

/// What a browser gets when it asks for an export.
pub enum Outcome {
    Ready(Exported),
    /// The export's page must follow it from here.
    Later(ExportId),
}

/// Returns a workbook for a program, whose rows were read after it first asked. Except for a
/// distribution's, it waits for as long as a worker is building it.
#[boxed]
pub async fn download(
    cx: &ExportsContext,
    auth: &BranchManagerAuth,
    subject: Subject,
    language: Locale,
) -> Result<Exported> {
    let checked = sources::check(cx, auth, &subject, language).await?;
    if let Some(file) = checked.stored {
        return open_stored(cx, &subject, file).await;
    }
    let (shop, waits_while_running) = (auth.shop().id, subject.distribution().is_none());
    let joinable: &[State] = match checked.is_final {
        true => &[State::Queued, State::Building, State::Ready],
        false => &[State::Queued],
    };
    let request = Request::new(auth, subject, language);
    let (id, _) = join_or_queue(cx, shop, &request, joinable, true).await?;
    let first_wait = if waits_while_running { MAX_WAIT } else { PATIENCE };
    let is_finished = wait(cx, shop, id, first_wait, waits_while_running).await?;
    store::set_deferred(&mut *cx.infra.db.conn().await?, id, !is_finished).await?;
    if !is_finished
        && (waits_while_running || !wait(cx, shop, id, MAX_WAIT - PATIENCE, false).await?)
    {
        return Err(Code::Busy.because(Reason::StillBuilding).into());
    }
    open_after_waiting(cx, auth, id).await
}

/// Returns a workbook for a browser, if it is ready within seconds. One whose job had begun before
/// this request is left to its page, which says how old its rows are.
#[boxed]
pub async fn download_if_quick(
    cx: &ExportsContext,
    auth: &BranchManagerAuth,
    subject: Subject,
    language: Locale,
) -> Result<Outcome> {
    let checked = sources::check(cx, auth, &subject, language).await?;
    if let Some(file) = checked.stored {
        return open_stored(cx, &subject, file).await.map(Outcome::Ready);
    }
    let joinable: &[State] = match checked.is_final {
        true => &[State::Queued, State::Building, State::Ready],
        false => &State::UNFINISHED,
    };
    let (shop, request) = (auth.shop().id, Request::new(auth, subject, language));
    let (id, state) = join_or_queue(cx, shop, &request, joinable, false).await?;
    let is_current = checked.is_final || state == State::Queued;
    match is_current && wait(cx, shop, id, MAX_BROWSER_WAIT, false).await? {
        true => open_after_waiting(cx, auth, id).await.map(Outcome::Ready),
        false => Ok(Outcome::Later(id)),
    }
}

/// Cancels the caller's export, unless it has finished. Its job stops at its next heartbeat.
#[boxed]
pub async fn cancel(cx: &ExportsContext, auth: &BranchManagerAuth, id: ExportId) -> Result<()> {
    reads::get(cx, auth, id).await?;
    store::finish(&mut *cx.infra.db.conn().await?, id, State::Cancelled, None).await.map(drop)
}

/// Finds an export for the same request, as [`store::same_as`] does, or else queues one. Returns
/// its id and its state.
#[boxed]
async fn join_or_queue(
    cx: &ExportsContext,
    shop: ShopId,
    request: &Request,
    joinable: &[State],
    or_deferred: bool,
) -> Result<(ExportId, State)> {
    let [id] = cx.infra.ids.array().await?;
    let (id, mut tx) = (ExportId(id), cx.infra.db.begin().await?);
    locks::take_deferred(&mut tx, "exports", shop.0);
    let same = store::same_as(&mut tx, shop, request, joinable, or_deferred).await?;
    if let Some(same) = same {
        return tx.commit().await.map(|()| (same.id, same.state));
    }
    cx.infra.require_space(0)?;
    cx.infra.disks.require_temporary(0)?;
    if store::count_unfinished(&mut tx, shop).await? >= quotas::UNFINISHED_EXPORTS {
        let reason = Reason::TooManyExports { max: quotas::UNFINISHED_EXPORTS as i64 };
        return Err(Code::Busy.because(reason).into());
    }
    store::insert(&mut tx, shop, id, request).await?;
    jobs::enqueue(&mut tx, &[BuildExport { shop, export: id }], None).await?;
    tx.commit().await?;
    cx.infra.wake_workers(BuildExport::QUEUE);
    Ok((id, State::Queued))
}

/// Waits until an export has finished, and returns false if it has not within `max_wait`. With
/// `waits_while_running`, that time counts from when a worker was last seen building it.
#[boxed]
async fn wait(
    cx: &ExportsContext,
    shop: ShopId,
    id: ExportId,
    max_wait: Duration,
    waits_while_running: bool,
) -> Result<bool> {
    let (mut since, mut pause) = (Instant::now(), FIRST_PAUSE);
    while since.elapsed() < max_wait {
        sleep(pause).await;
        pause = MAX_PAUSE.min(pause * 5 / 4);
        let export = store::get(&mut *cx.infra.db.conn().await?, shop, id).await?;
        if export.state.is_finished() {
            return Ok(true);
        }
        if waits_while_running && export.is_running {
            since = Instant::now();
        }
    }
    Ok(false)
}

/// Opens an export's file, unless the caller lost the right to it while waiting.
async fn open_after_waiting(
    cx: &ExportsContext,
    auth: &BranchManagerAuth,
    id: ExportId,
) -> Result<Exported> {
    let auth = shops::authorize_again(&cx.shops, auth.actor(), auth.shop().id).await?;
    reads::open(cx, &auth.manage_branches()?, id).await
}

async fn open_stored(cx: &ExportsContext, subject: &Subject, file: u64) -> Result<Exported> {
    let file = files::open(&cx.infra.db, file).await?;
    Ok(Exported { id: None, name: subject.file_name(), file })
}
