//! What merchants see of a series, and where its stable link leads.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    shop::Shop,
    template::Phase,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage, db::Conn};

use super::{
    context::SeriesContext,
    forecast,
    store::{self, occurrences::Occurrence},
    views::{CurrentDrop, OccurrenceView, Relation, SeriesView},
};
use crate::{coupons::templates, shops::ManagerAuth};

/// A series' link looks among this many of its latest times for a drop that is open or coming.
const LINK_LOOKS_AT: u32 = 100;

#[boxed]
pub async fn get(cx: &SeriesContext, auth: &ManagerAuth, id: SeriesId) -> Result<SeriesView> {
    read_view(&mut *cx.infra.db.conn().await?, auth.shop(), id).await
}

/// Reads one of a shop's series, with what it will do next.
pub async fn read_view(conn: &mut Conn, shop: &Shop, id: SeriesId) -> Result<SeriesView> {
    let series = store::in_shop(conn, shop.id, id).await?;
    forecast::view(conn, shop, series).await
}

/// Returns the series that published one of the shop's templates, or else the newest that copies it.
#[boxed]
pub async fn of_template(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: TemplateId,
) -> Result<Option<Relation>> {
    let select = sqlx::query_as(
        "SELECT (SELECT series_id FROM occurrences WHERE template_id = t.id LIMIT 1), \
         (SELECT series_id FROM withdrawn_drops WHERE template_id = t.id), \
         (SELECT id FROM series WHERE template_id = t.id ORDER BY id DESC LIMIT 1) \
         FROM templates t WHERE t.id = ? AND t.shop_id = ?",
    );
    let select = select.bind(id.0).bind(auth.shop().id.0);
    let found: Option<(Option<u64>, Option<u64>, Option<u64>)> =
        select.fetch_optional(&mut *cx.infra.db.conn().await?).await?;
    let (published_by, withdrawn_by, copied_by) = found.unwrap_or_default();
    let copy = published_by.or(withdrawn_by).map(SeriesId).map(Relation::CopyOf);
    Ok(copy.or(copied_by.map(SeriesId).map(Relation::ModelOf)))
}

#[boxed]
pub async fn list(cx: &SeriesContext, auth: &ManagerAuth, page: Page) -> Result<Paged<SeriesView>> {
    let (mut conn, mut items) = (cx.infra.db.conn().await?, Vec::new());
    let listed = store::of_shop(&mut conn, auth.shop().id, page).await?;
    for series in listed.items {
        items.push(forecast::view(&mut conn, auth.shop(), series).await?);
    }
    Ok(Paged { items, next: listed.next })
}

/// Lists a series' published and skipped times, the latest first.
#[boxed]
pub async fn occurrences(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    page: Page,
) -> Result<Paged<OccurrenceView>> {
    let mut conn = cx.infra.db.conn().await?;
    store::in_shop(&mut conn, auth.shop().id, id).await?;
    let listed = store::occurrences::list(&mut conn, id, page).await?;
    let ids = listed.items.iter().filter_map(|occurrence| occurrence.drop).collect();
    let drops = templates::many(&mut conn, ids).await?;
    Ok(listed.map(|Occurrence { opens_at, drop }| OccurrenceView {
        opens_at,
        drop: drops.iter().find(|template| Some(template.id) == drop).cloned(),
    }))
}

/// Returns where a series' stable link leads: to the open drop that opened last, or else to the
/// earliest that has not closed. The answer may be up to a second old.
#[boxed]
pub async fn current_drop(cx: &SeriesContext, id: SeriesId) -> Result<CurrentDrop> {
    cx.infra.require_public_id(id.0).await?;
    let load = async {
        let (mut conn, now) = (cx.infra.db.conn().await?, cx.infra.now());
        let ids = store::occurrences::unclosed_drops(&mut conn, id, LINK_LOOKS_AT).await?;
        let mut drops = templates::many(&mut conn, ids).await?;
        drops.sort_by_key(|drop| drop.opens_at());
        match drops.iter().rfind(|drop| drop.phase(now) == Phase::Open).or(drops.first()) {
            Some(drop) => Ok(CurrentDrop::Drop(drop.id)),
            None => {
                store::get(&mut conn, id).await.map(|it| CurrentDrop::Nowhere(it.state, it.shop))
            }
        }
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
