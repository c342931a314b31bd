//! Merges a page of each table into one page of offers.

use dibs_domain::{
    claim::Stock,
    id::{SeriesId, TemplateId},
    shop::Shop,
};
use dibs_infra::{
    Error, Page, Paged, Result, boxed,
    db::{Columns, Conn},
};
use sqlx::mysql::MySqlRow;

use super::{
    sources::SOURCES,
    summary::{OfferFilter, OfferRecord, OfferSummary, Outcome},
};
use crate::{coupons::templates, reports::ReportsContext, series, shops::ManagerAuth};

/// Lists the shop's offers, newest first. Ids are ordered by time across all tables, so one cursor
/// serves them all.
#[boxed]
pub async fn list(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    filter: &OfferFilter,
    page: Page,
) -> Result<Paged<OfferSummary>> {
    let (mut conn, mut found) = (cx.infra.db.conn().await?, Vec::new());
    for source in &SOURCES {
        if source.may_match(filter) {
            for row in source.select(auth.shop().id, filter, page).fetch(&mut conn).await? {
                found.push(from_row(source.record, &row)?);
            }
        }
    }
    let mut listed = page.of(found, |offer| offer.id);
    add_details(&mut conn, auth.shop(), &mut listed.items).await?;
    Ok(listed)
}

/// Adds each template's settings, and what each series will do next.
async fn add_details(conn: &mut Conn, shop: &Shop, offers: &mut [OfferSummary]) -> Result<()> {
    let ids: Vec<TemplateId> = offers
        .iter()
        .filter(|offer| offer.record == OfferRecord::Template)
        .map(|offer| TemplateId(offer.id))
        .collect();
    let templates = templates::many(conn, ids).await?;
    for offer in offers {
        offer.spec = templates.iter().find(|it| it.id.0 == offer.id).map(|it| it.spec.clone());
        if offer.record == OfferRecord::Series {
            let view = series::read_view(conn, shop, SeriesId(offer.id)).await?;
            offer.starts_at = view.next_times.first().copied();
            (offer.plan, offer.obstacle) = (Some(view.series.plan), view.obstacle);
        }
    }
    Ok(())
}

fn from_row(record: OfferRecord, row: &MySqlRow) -> Result<OfferSummary> {
    // The units of a sale's offers can add up to more than one stock row holds.
    let count = |column: &str| -> Result<u32> {
        Ok(u32::try_from(row.number::<u64>(column)?).unwrap_or(u32::MAX))
    };
    let progress = match row.maybe_text("total")? {
        Some(_) => Some(Stock { total: count("total")?, issued: count("issued")? }),
        None => None,
    };
    let outcome = row.maybe_text("outcome")?.map(str::parse::<Outcome>);
    Ok(OfferSummary {
        id: row.number("id")?,
        record,
        kind: row.word("kind")?,
        state: row.word("state")?,
        outcome: outcome.transpose().map_err(Error::failed)?,
        name: row.text("name")?.to_owned(),
        file_name: row.maybe_text("file_name")?.map(str::to_owned),
        is_draw: row.text("is_draw")? == "1",
        progress,
        starts_at: row.maybe_time("starts_at")?,
        ends_at: row.maybe_time("ends_at")?,
        spec: None,
        plan: None,
        obstacle: None,
    })
}
