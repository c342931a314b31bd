//! A finished distribution's two workbooks. A job builds each the first time that it is asked for,
//! reading MySQL a batch at a time.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use dibs_domain::{
    coupon::Coupon,
    id::DistributionId,
    locale::Locale,
    refusal::{Code, Reason},
};
use dibs_lists::{Row, Workbook, column_name};
use serde::{Deserialize, Serialize};
use tokio::{task::spawn_blocking, time::sleep};

use super::Distribution;
use crate::{
    Download, Engine, Error, Localizer, Page, Result,
    flows::{
        claims,
        jobs::{self, Job},
    },
    mechanisms::{batcher::MAX_BATCH, db::Conn, files, jobs::Next},
    owners::{
        coupons,
        distributions::{
            self,
            batches::{self, Batch},
            failures, reports,
        },
    },
};

/// After this the answer is `busy`, and the job goes on.
const PATIENCE: Duration = Duration::from_secs(55);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Failures,
    Issued,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    distribution: DistributionId,
    kind: Kind,
    language: Locale,
    variant: String,
}

/// `public_url` is what its links start with: once that changes, the workbook is built anew.
pub async fn fetch(
    engine: &Engine,
    of: &Distribution,
    kind: Kind,
    language: Locale,
    public_url: &str,
) -> Result<Download> {
    if of.makes_codes() && kind == Kind::Failures {
        return Err(Code::NotFound.into());
    }
    if of.is_erased {
        return Err(Code::NotFound.because(Reason::ListErased).into());
    }
    if !of.is_finished() {
        return Err(Code::Conflict.because(Reason::NotFinished).into());
    }
    let variant = format!("{kind:?} {} {public_url}", language.tag());
    let mut tx = engine.db.begin().await?;
    if reports::request(&mut tx, of.id, &variant).await? {
        let report = Report { distribution: of.id, kind, language, variant: variant.clone() };
        jobs::enqueue(&mut tx, &[Job::BuildReport(report)], None).await?;
    }
    tx.commit().await?;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        let file = reports::file(&mut *engine.db.conn().await?, of.id, &variant).await?;
        match file {
            Some(file) => return files::open(&engine.db, file).await,
            None => sleep(Duration::from_millis(200)).await,
        }
    }
    Err(Code::Busy.because(Reason::StillBuilding).into())
}

pub(crate) async fn build(
    engine: &Engine,
    localizer: &dyn Localizer,
    report: &Report,
) -> Result<Next> {
    let it = distributions::get(&mut *engine.db.conn().await?, report.distribution).await?;
    let named = |(column, heading): (usize, &String)| match heading.trim() {
        "" => column_name(column),
        _ => heading.clone(),
    };
    let originals = it.survey.headings.iter().enumerate().map(named).collect();
    let heading = |name| localizer.heading(report.language, name);
    let headings = match report.kind {
        Kind::Failures => [vec![heading("row")], originals, vec![heading("reason")]].concat(),
        Kind::Issued => [originals, vec![heading("code"), heading("link")]].concat(),
    };
    let (mut book, mut done) = (Workbook::new(headings).map_err(Error::failed)?, 0);
    while done < it.done_to_row {
        let (step, mut conn) = (Instant::now(), engine.db.conn().await?);
        let Some(batch) = batches::after(&mut conn, &it, done).await? else { break };
        let after = std::mem::replace(&mut done, batch.last_row);
        let lines = lines(&mut conn, localizer, report, &it, (after, batch)).await?;
        drop(conn);
        let write = move || lines.iter().try_for_each(|line| book.push(line)).map(|()| book);
        book = spawn_blocking(write).await.map_err(Error::failed)?.map_err(Error::failed)?;
        claims::give_way(engine, step).await;
    }
    let file = tempfile::NamedTempFile::new()?;
    let save = move || book.save(file.path()).map(|()| file);
    let file = spawn_blocking(save).await.map_err(Error::failed)?.map_err(Error::failed)?;

    let [id] = engine.ids.array().await?;
    files::store(&engine.db, id, file.path()).await?;
    let mut tx = engine.db.begin().await?;
    if reports::fulfil(&mut tx, it.id, &report.variant, id).await? {
        files::keep(&mut tx, id).await?;
    }
    tx.commit().await.map(|()| Next::Done)
}

/// The lines for one batch, whose rows come after the given number.
async fn lines(
    conn: &mut Conn,
    localizer: &dyn Localizer,
    report: &Report,
    it: &Distribution,
    (after, batch): (u32, Batch),
) -> Result<Vec<Vec<String>>> {
    let cells = |mut row: Row| {
        row.cells.resize(it.survey.headings.len(), String::new());
        row.cells
    };
    if it.makes_codes() {
        let issued = coupons::of_distribution(conn, it.id, batch.coupons).await?;
        let line =
            |coupon: &Coupon| vec![coupon.code.spaced(), localizer.coupon_link(&coupon.code)];
        return Ok(issued.iter().map(line).collect());
    }
    if report.kind == Kind::Issued {
        let codes = coupons::codes_by_row(conn, it.id, batch.coupons).await?;
        let line = |row: Row| {
            let code = codes.get(&row.number)?;
            Some([cells(row), vec![code.spaced(), localizer.coupon_link(code)]].concat())
        };
        return Ok(batch.rows.into_iter().filter_map(line).collect());
    }
    let page = Page { after: Some(after.into()), limit: MAX_BATCH as u32 };
    let failed = failures::list(conn, it.id, page, batch.last_row).await?.items;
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

/// So that the next request for it starts a new job.
pub(crate) async fn abandon(tx: &mut Conn, report: &Report) -> Result<()> {
    reports::withdraw(tx, report.distribution, &report.variant).await
}
