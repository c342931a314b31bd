//! The dashboard's sums as a workbook: a row for each day, template, source and branch.

use dibs_domain::{locale::Locale, refusal::Reason};
use dibs_lists::Workbook;
use tokio::task::spawn_blocking;

use super::{Figures, Scope};
use crate::{
    Download, Engine, Error, Localizer, ManagerAuth, Result,
    mechanisms::{files, sql::Columns},
};

const MAX_ROWS: u32 = 200_000;
const COLUMNS: [&str; 8] =
    ["day", "template", "source", "branch", "issued", "redeemed", "discount", "sales"];

pub async fn workbook(
    engine: &Engine,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    scope: Scope,
    language: Locale,
) -> Result<Download> {
    super::check(engine, auth, scope).await?;
    let (shop, _place) = (auth.shop(), files::export_place()?);
    let read = |mut conn: Box<_>| async move {
        let select = super::sums(shop.id, scope, "day, template_id, source, branch_id");
        select
            .then(" ORDER BY day, template_id, source, branch_id LIMIT ")
            .value(MAX_ROWS + 1)
            .fetch(&mut conn)
            .await
    };
    let rows = engine.patient().report(read).await?;
    if rows.len() > MAX_ROWS as usize {
        return Err(Reason::ShorterPeriod.at("from").into());
    }
    let mut lines = Vec::new();
    for row in rows {
        let branch = super::branch(&row)?.and_then(|id| shop.branch(id)).map(|it| it.name.clone());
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
