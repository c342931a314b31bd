//! What merchants see of a series, and where its stable link leads.

use std::time::Duration;

use dibs_domain::{
    id::{SeriesId, TemplateId},
    refusal::Code,
    series::{Series, State},
    template::Phase,
};

use crate::{
    Engine, ManagerAuth, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        memo::{Memo, showing},
    },
    owners::{
        public_ids,
        series::{self, Occurrence},
        templates,
    },
};

/// The next drop, and the one before it.
const LAST_TWO: Page = Page { after: None, limit: 2 };

pub(crate) type Memory = Memo<SeriesId, Whereabouts>;

pub(crate) fn memory() -> Memory {
    Memo::with_spares(Duration::from_secs(1))
}

/// With its template's name.
pub struct Named {
    pub series: Series,
    pub name: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Whereabouts {
    /// The one that is open, or else the next.
    Drop(TemplateId),
    Nowhere(State),
}

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: SeriesId) -> Result<Named> {
    let mut conn = engine.db.conn().await?;
    let found = Some(series::get(&mut conn, id).await?).filter(|it| it.shop == auth.shop().id);
    named(&mut conn, found.ok_or(Code::NotFound)?).await
}

pub async fn list(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Named>> {
    let (mut conn, mut items) = (engine.db.conn().await?, Vec::new());
    let listed = series::of_shop(&mut conn, auth.shop().id, page).await?;
    for it in listed.items {
        items.push(named(&mut conn, it).await?);
    }
    Ok(Paged { items, next: listed.next })
}

async fn named(conn: &mut Conn, series: Series) -> Result<Named> {
    Ok(Named { name: templates::current(conn, series.plan.template).await?.0.spec.name, series })
}

pub async fn occurrences(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SeriesId,
    page: Page,
) -> Result<Paged<Occurrence>> {
    get(engine, auth, id).await?;
    series::occurrences(&mut *engine.db.conn().await?, id, page).await
}

/// Up to a second old.
pub async fn whereabouts(engine: &Engine, id: SeriesId) -> Result<Whereabouts> {
    public_ids::require(engine, id.0).await?;
    let load = async {
        let mut conn = engine.db.conn().await?;
        let latest = series::occurrences(&mut conn, id, LAST_TWO).await?.items;
        for drop_id in latest.iter().rev().filter_map(|it| it.drop) {
            let (template, now) = templates::current(&mut conn, drop_id).await?;
            if template.phase(now) != Phase::Closed {
                return Ok(Whereabouts::Drop(drop_id));
            }
        }
        Ok(Whereabouts::Nowhere(series::get(&mut conn, id).await?.state))
    };
    showing(engine.series.get(id, load)).await
}

/// The newest templates that a series could copy, without those that a series made.
pub async fn models(engine: &Engine, auth: &ManagerAuth) -> Result<Vec<(TemplateId, String)>> {
    let select = sqlx::query_as(
        "SELECT id, name FROM templates t WHERE shop_id = ? AND audience = 'drop' AND state <> 'ended' \
         AND NOT EXISTS (SELECT 1 FROM occurrences WHERE template_id = t.id) ORDER BY id DESC LIMIT 1000",
    );
    let rows = select.bind(auth.shop().id.0).fetch_all(&mut *engine.db.conn().await?).await?;
    Ok(rows.into_iter().map(|(id, name)| (TemplateId(id), name)).collect())
}
