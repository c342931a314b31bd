//! Exports the dashboard's sums as a workbook, with a row for each day, template, source and
//! branch.

use dibs_domain::{locale::Locale, refusal::Reason};
use dibs_infra::{
    Error, Result, boxed,
    db::Columns,
    files::{self, Download},
};
use dibs_lists::Workbook;
use tokio::task::spawn_blocking;

use super::figures::{self, Figures, Scope};
use crate::{localizer::Localizer, reports::ReportsContext, shops::ManagerAuth};

const MAX_ROWS: u32 = 200_000;
const COLUMNS: [&str; 8] =
    ["day", "template", "source", "branch", "issued", "redeemed", "discount", "sales"];

/// Builds the workbook. If it would have more than [`MAX_ROWS`] rows, the merchant is asked for a
/// shorter period.
#[boxed]
pub async fn workbook(
    cx: &ReportsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    scope: Scope,
    language: Locale,
) -> Result<Download> {
    figures::check_scope(cx, auth, scope).await?;
    let (shop, _permit) = (auth.shop(), files::export_permit()?);
    let read = |mut conn: Box<_>| async move {
        let select = figures::sums(shop.id, scope, "day, template_id, source, branch_id");
        select
            .then(" ORDER BY day, template_id, source, branch_id LIMIT ")
            .value(MAX_ROWS + 1)
            .fetch(&mut conn)
            .await
    };
    let rows = cx.infra.with_long_timeout().read_from_replica(read).await?;
    if rows.len() > MAX_ROWS as usize {
        return Err(Reason::ShorterPeriod.at("from").into());
    }
    let mut lines = Vec::new();
    for row in rows {
        let branch =
            figures::branch(&row)?.and_then(|id| shop.branch(id)).map(|branch| branch.name.clone());
        let source = localizer.source(language, row.word("source")?);
        let texts =
            [row.text("day")?.into(), row.text("name")?.into(), source, branch.unwrap_or_default()];
        let Figures { issued, redeemed, discount, sales, .. } = Figures::of(&row)?;
        let [discount, sales] =
            [discount, sales].map(|amount| shop.currency.in_major_units(amount));
        lines.push((texts, [issued as f64, redeemed as f64, discount, sales]));
    }
    let (headings, file) = (
        COLUMNS.map(|name| localizer.heading(language, name)).into(),
        tempfile::NamedTempFile::new()?,
    );
    let write = move || {
        let mut book = Workbook::new(headings)?;
        lines.iter().try_for_each(|(texts, numbers)| book.push_with(texts, numbers))?;
        book.save(file.path()).map(|()| file)
    };
    files::from_disk(
        spawn_blocking(write).await.map_err(Error::failed)?.map_err(Error::failed)?.into_file(),
    )
}
