//! A finished distribution's two workbooks. A job builds each the first time that it is asked for,
//! reading MySQL a batch at a time. One that shows its coupons' status goes out of date, so a small
//! one is built for each request, and a large one is kept only for minutes.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use dibs_domain::{
    coupon::Coupon,
    local_time,
    locale::Locale,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Page, Result,
    batcher::MAX_BATCH,
    boxed,
    db::{Conn, Tx},
    files::{self, Download},
    ids,
    jobs::{self, Next},
};
use dibs_lists::{Row, column_name};
use tempfile::NamedTempFile;
use tokio::time::sleep;

use super::{
    context::DistributionsContext,
    distribution::Distribution,
    jobs::{BuildReport, Kind},
    store::{
        self,
        batches::{self, Batch},
        failures, reports,
    },
};
use crate::{coupons, export::Export, localizer::Localizer, quotas, shops};

/// A request waits this long for its workbook. It is then answered `busy`, and the job goes on.
const MAX_WAIT: Duration = Duration::from_secs(55);
/// A workbook with statuses is built inside the request up to this many rows.
const MAX_ROWS_IN_REQUEST: u32 = 2_000;
/// A larger one is built again once it is this old.
const STATUS_KEPT_MS: i64 = 10 * 60 * 1_000;

/// Opens a workbook for download, first having a job build it if need be. `public_url` is what its
/// links start with: once that changes, the workbook is built anew.
#[boxed]
pub async fn fetch(
    cx: &DistributionsContext,
    localizer: &dyn Localizer,
    distribution: &Distribution,
    kind: Kind,
    language: Locale,
    public_url: &str,
) -> Result<Download> {
    if distribution.makes_codes() && kind == Kind::Failures {
        return Err(Code::NotFound.into());
    }
    if distribution.is_erased {
        return Err(Code::NotFound.because(Reason::ListErased).into());
    }
    if !distribution.is_finished() {
        return Err(Code::Conflict.because(Reason::NotFinished).into());
    }
    let has_status = shows_status(distribution, kind);
    let variant = match has_status {
        true => format!("Status {} {} {public_url}", distribution.revoked, language.tag()),
        false => format!("{kind:?} {} {public_url}", language.tag()),
    };
    let report =
        BuildReport { distribution: distribution.id, kind, language, variant: variant.clone() };
    if has_status && distribution.rows <= MAX_ROWS_IN_REQUEST {
        let _permit = files::export_permit(&cx.infra)?;
        return files::from_disk(write(cx, localizer, &report).await?.into_file());
    }
    if has_status {
        let oldest = ids::first_at(cx.infra.now().as_millisecond() - STATUS_KEPT_MS);
        let conn = &mut *cx.infra.db.conn().await?;
        reports::delete_statuses_before(conn, distribution.id, oldest).await?;
    }
    let mut tx = cx.infra.db.begin().await?;
    if reports::request(&mut tx, distribution.id, &variant).await? {
        cx.infra.require_space(0)?;
        cx.infra.disks.require_temporary(0)?;
        jobs::enqueue(&mut tx, &[report], None).await?;
    }
    tx.commit().await?;
    let deadline = Instant::now() + MAX_WAIT;
    while Instant::now() < deadline {
        let file =
            reports::file(&mut *cx.infra.db.conn().await?, distribution.id, &variant).await?;
        match file {
            Some(file) => return files::open(&cx.infra.db, file).await,
            None => sleep(Duration::from_millis(200)).await,
        }
    }
    Err(Code::Busy.because(Reason::StillBuilding).into())
}

/// Says whether a workbook has each coupon's status and expiry. A list's is for sending messages,
/// and needs them only once it has been recalled.
fn shows_status(distribution: &Distribution, kind: Kind) -> bool {
    kind == Kind::Issued && (distribution.makes_codes() || distribution.is_recalled)
}

/// Builds a workbook and stores it as a file. If two workers build it, the first to commit wins.
pub(super) async fn build(
    cx: &DistributionsContext,
    localizer: &dyn Localizer,
    report: &BuildReport,
) -> Result<Next> {
    cx.infra.require_space(0)?;
    let (file, [id]) = (write(cx, localizer, report).await?, cx.infra.ids.array().await?);
    files::store(&cx.infra, id, file.path()).await?;
    let mut tx = cx.infra.db.begin().await?;
    if reports::fulfil(&mut tx, report.distribution, &report.variant, id).await? {
        files::keep(&mut tx, id).await?;
    }
    tx.commit().await?;
    // This follows the commit, so the later of two builders sees both workbooks.
    let mut tx = cx.infra.db.begin().await?;
    reports::trim(&mut tx, report.distribution, quotas::WORKBOOK_BYTES).await?;
    tx.commit().await.map(|()| Next::Done)
}

/// Writes a workbook to a temporary file.
async fn write(
    cx: &DistributionsContext,
    localizer: &dyn Localizer,
    report: &BuildReport,
) -> Result<NamedTempFile> {
    let distribution = store::get(&mut *cx.infra.db.conn().await?, report.distribution).await?;
    let (shop, has_status) =
        (shops::get(&cx.shops, distribution.shop).await?, shows_status(&distribution, report.kind));
    // Codes for flyers are merged into print, which must say what they are worth.
    let mut deal = None;
    if distribution.makes_codes() && has_status {
        let conn = &mut *cx.infra.db.conn().await?;
        let found = coupons::templates::many(conn, vec![distribution.template]).await?;
        deal = found.first().map(|it| localizer.deal(report.language, &it.spec.value, &shop));
    }
    let describe = |coupon: &Coupon| {
        let mut cells = vec![coupon.printed_code(), localizer.coupon_link(&coupon.code)];
        if has_status {
            cells.push(localizer.coupon_status(report.language, coupon.status(cx.infra.now())));
            cells.push(local_time::cell(coupon.expires_at, &shop.time_zone));
        }
        cells.extend(deal.clone());
        cells
    };
    let named = |(column, heading): (usize, &String)| match heading.trim() {
        "" => column_name(column),
        _ => heading.clone(),
    };
    let originals = distribution.survey.headings.iter().enumerate().map(named).collect();
    let heading = |name| localizer.heading(report.language, name);
    let mut headings = match report.kind {
        Kind::Failures => [vec![heading("row")], originals, vec![heading("reason")]].concat(),
        Kind::Issued if has_status => {
            [originals, ["code", "link", "status", "expires"].map(heading).into()].concat()
        }
        Kind::Issued => [originals, vec![heading("code"), heading("link")]].concat(),
    };
    headings.extend(deal.as_ref().map(|_| heading("deal")));
    let (mut workbook, mut done) = (Export::unlimited(&cx.infra, headings)?, 0);
    while done < distribution.done_to_row {
        let (step_began, mut conn) = (Instant::now(), cx.infra.db.conn().await?);
        let Some(batch) = batches::after(&mut conn, &distribution, done).await? else { break };
        let after = std::mem::replace(&mut done, batch.last_row);
        let lines =
            lines(&mut conn, localizer, report, &distribution, (after, batch), describe).await?;
        drop(conn);
        let lines = lines.into_iter().map(|texts| (texts, Vec::new())).collect();
        workbook = workbook.append(lines).await?;
        cx.infra.bulk_throttle.pause(step_began).await;
    }
    workbook.save().await
}

/// Returns the workbook's lines for one batch. `after` is the last row of the batch before it, and
/// `describe` returns a coupon's cells.
async fn lines(
    conn: &mut Conn,
    localizer: &dyn Localizer,
    report: &BuildReport,
    distribution: &Distribution,
    (after, batch): (u32, Batch),
    describe: impl Fn(&Coupon) -> Vec<String>,
) -> Result<Vec<Vec<String>>> {
    let cells = |mut row: Row| {
        row.cells.resize(distribution.survey.headings.len(), String::new());
        row.cells
    };
    if distribution.makes_codes() {
        let issued = coupons::of_distribution(conn, distribution.id, batch.coupons).await?;
        return Ok(issued.iter().map(describe).collect());
    }
    if report.kind == Kind::Issued {
        let issued = coupons::by_list_row(conn, distribution.id, batch.coupons).await?;
        let line = |row: Row| {
            let coupon = issued.get(&row.number)?;
            Some([cells(row), describe(coupon)].concat())
        };
        return Ok(batch.rows.into_iter().filter_map(line).collect());
    }
    let page = Page { after: Some(after.into()), limit: MAX_BATCH as u32 };
    let failed = failures::list(conn, distribution.id, page, batch.last_row).await?.items;
    let codes: HashMap<u32, String> =
        failed.into_iter().map(|failure| (failure.row, failure.code)).collect();
    let line = |row: Row| {
        let reason = localizer.failure(
            report.language,
            codes.get(&row.number)?,
            row.recipient.as_ref().err().copied(),
        );
        Some([vec![row.number.to_string()], cells(row), vec![reason]].concat())
    };
    Ok(batch.rows.into_iter().filter_map(line).collect())
}

/// Withdraws the request for a workbook whose job was discarded, so that the next request starts a
/// new job.
pub(super) async fn abandon(tx: &mut Tx, report: &BuildReport) -> Result<()> {
    reports::withdraw(tx, report.distribution, &report.variant).await
}
