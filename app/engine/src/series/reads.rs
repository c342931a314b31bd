//! What merchants see of a series, and where its stable link leads.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    refusal::Code,
    series::Series,
    template::Phase,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage, db::Conn};

use super::{
    context::SeriesContext,
    store::{self, Occurrence},
    views::{CurrentDrop, NamedSeries},
};
use crate::{coupons::templates, shops::ManagerAuth};

/// Selects the next drop and the one before it.
const LAST_TWO: Page = Page { after: None, limit: 2 };

#[boxed]
pub async fn get(cx: &SeriesContext, auth: &ManagerAuth, id: SeriesId) -> Result<NamedSeries> {
    let mut conn = cx.infra.db.conn().await?;
    let found =
        Some(store::get(&mut conn, id).await?).filter(|series| series.shop == auth.shop().id);
    named(&mut conn, found.ok_or(Code::NotFound)?).await
}

#[boxed]
pub async fn list(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<NamedSeries>> {
    let (mut conn, mut items) = (cx.infra.db.conn().await?, Vec::new());
    let listed = store::of_shop(&mut conn, auth.shop().id, page).await?;
    for series in listed.items {
        items.push(named(&mut conn, series).await?);
    }
    Ok(Paged { items, next: listed.next })
}

async fn named(conn: &mut Conn, series: Series) -> Result<NamedSeries> {
    Ok(NamedSeries {
        name: templates::current(conn, series.plan.template).await?.0.spec.name,
        series,
    })
}

/// Lists a series' published and skipped times, the latest first.
#[boxed]
pub async fn occurrences(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    page: Page,
) -> Result<Paged<Occurrence>> {
    get(cx, auth, id).await?;
    store::occurrences(&mut *cx.infra.db.conn().await?, id, page).await
}

/// Returns where a series' stable link leads. The answer may be up to a second old.
#[boxed]
pub async fn current_drop(cx: &SeriesContext, id: SeriesId) -> Result<CurrentDrop> {
    cx.infra.require_public_id(id.0).await?;
    let load = async {
        let mut conn = cx.infra.db.conn().await?;
        let latest = store::occurrences(&mut conn, id, LAST_TWO).await?.items;
        for drop_id in latest.iter().rev().filter_map(|occurrence| occurrence.drop) {
            let (template, now) = templates::current(&mut conn, drop_id).await?;
            if template.phase(now) != Phase::Closed {
                return Ok(CurrentDrop::Drop(drop_id));
            }
        }
        Ok(CurrentDrop::Nowhere(store::get(&mut conn, id).await?.state))
    };
    cx.current_drops.get_or(InOutage::ServeStale, id, load).await
}

/// The most templates that [`models`] lists.
pub const MAX_MODELS: u32 = 1_000;

/// Lists the ids and names of the newest templates that a series could copy, leaving out those that
/// a series made.
#[boxed]
pub async fn models(cx: &SeriesContext, auth: &ManagerAuth) -> Result<Vec<(TemplateId, String)>> {
    let select = sqlx::query_as(
        "SELECT id, name FROM templates t WHERE shop_id = ? AND audience = 'drop' AND state <> 'ended' \
         AND NOT EXISTS (SELECT 1 FROM occurrences WHERE template_id = t.id) ORDER BY id DESC LIMIT ?",
    );
    let rows = select
        .bind(auth.shop().id.0)
        .bind(MAX_MODELS)
        .fetch_all(&mut *cx.infra.db.conn().await?)
        .await?;
    Ok(rows.into_iter().map(|(id, name)| (TemplateId(id), name)).collect())
}
