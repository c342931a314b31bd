//! Templates: written under their stock row's lock, and read through memory and Redis.

mod row;

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    claim::Stock,
    code::CouponCode,
    id::{ShopId, TemplateId},
    refusal::Code,
    template::Template,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{Row, mysql::MySqlRow};

pub use self::row::{insert, update};
use crate::{
    Engine, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        memo::Memo,
        sql::{self, Columns, Sql, Utc},
    },
};

pub type Memory = Memo<TemplateId, Arc<Published>>;

pub fn memory() -> Memory {
    Memo::new(Duration::from_secs(1))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Published {
    pub template: Template,
    /// Never leaves the server in clear.
    pub drop_code: [u8; 16],
}

/// A draft is not found, and that answer is not cached, so a publication shows everywhere at once.
pub async fn published(engine: &Engine, id: TemplateId) -> Result<Arc<Published>> {
    let from_mysql = async {
        let select = sqlx::query("SELECT * FROM templates WHERE id = ? AND drop_code IS NOT NULL");
        let found =
            select.bind(id.0).fetch_optional(&engine.db.pool).await?.ok_or(Code::NotFound)?;
        let drop_code = found.try_get::<&[u8], _>("drop_code")?.try_into();
        Ok(Published {
            template: row::read(&found)?,
            drop_code: drop_code.map_err(crate::Error::failed)?,
        })
    };
    let from_redis = async { engine.cache.get(cache_name(id), from_mysql).await.map(Arc::new) };
    engine.templates.get(id, from_redis).await
}

/// After a commit that changed the template.
pub async fn forget(engine: &Engine, id: TemplateId) {
    engine.cache.forget(vec![cache_name(id)]).await;
    engine.templates.forget(&id);
}

fn cache_name(id: TemplateId) -> String {
    format!("template:{{{id}}}")
}

/// The template as it is now, and MySQL's clock.
pub async fn current(conn: &mut Conn, id: TemplateId) -> Result<(Template, Timestamp)> {
    let select = sqlx::query("SELECT *, UTC_TIMESTAMP(3) AS now FROM templates WHERE id = ?");
    let found = select.bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?;
    Ok((row::read(&found)?, found.time("now")?))
}

pub async fn in_shop(conn: &mut Conn, shop: ShopId, id: TemplateId) -> Result<(Template, Stock)> {
    let select =
        sqlx::query("SELECT * FROM templates JOIN stock USING (id) WHERE id = ? AND shop_id = ?");
    with_stock(&select.bind(id.0).bind(shop.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// The shop's published templates that have one of these ids or public codes.
pub async fn for_checkout(
    conn: &mut Conn,
    shop: ShopId,
    ids: &[TemplateId],
    codes: &[&CouponCode],
) -> Result<Vec<Template>> {
    let published = |select: Sql| select.then(" AND state <> 'draft' AND shop_id = ").value(shop.0);
    let by_id = Sql::new("SELECT * FROM templates FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    let by_code = published(by_id)
        .then(" UNION ALL SELECT * FROM templates FORCE INDEX (by_public_code) WHERE public_code")
        .among(codes.iter().map(|code| code.as_str()));
    published(by_code).fetch(conn).await?.iter().map(row::read).collect()
}

/// Tells a merchant early. What decides is the unique key, at publishing.
pub async fn check_code_free(conn: &mut Conn, shop: ShopId, code: &CouponCode) -> Result<()> {
    let select = sqlx::query("SELECT 1 FROM templates WHERE shop_id = ? AND live_code = ?");
    match select.bind(shop.0).bind(code.as_str().as_bytes()).fetch_optional(conn).await? {
        Some(_) => Err(row::code_taken().into()),
        None => Ok(()),
    }
}

/// A shop's templates whose names contain `search`.
pub async fn of_shop(
    conn: &mut Conn,
    shop: ShopId,
    search: &str,
    page: Page,
) -> Result<Paged<(Template, Stock)>> {
    let select = sqlx::query(
        "SELECT * FROM templates JOIN stock USING (id) \
         WHERE shop_id = ? AND id < ? AND name LIKE ? ESCAPE '!' ORDER BY id DESC LIMIT ?",
    );
    let select =
        select.bind(shop.0).bind(page.below()).bind(sql::containing(search)).bind(page.rows());
    paged(&select.fetch_all(conn).await?, page)
}

/// The drops that are running or still to come.
pub async fn listed(
    conn: &mut Conn,
    now: Timestamp,
    page: Page,
) -> Result<Paged<(Template, Stock)>> {
    let select = sqlx::query(
        "SELECT * FROM templates JOIN stock USING (id) \
         WHERE listed_until > ? AND id < ? ORDER BY id DESC LIMIT ?",
    );
    paged(&select.bind(Utc(now)).bind(page.below()).bind(page.rows()).fetch_all(conn).await?, page)
}

fn paged(rows: &[MySqlRow], page: Page) -> Result<Paged<(Template, Stock)>> {
    page.read(rows, with_stock, |(template, _)| template.id.0)
}

fn with_stock(found: &MySqlRow) -> Result<(Template, Stock)> {
    Ok((row::read(found)?, super::stock::from_row(found)?))
}
