//! The SQL for short links.

use anyhow::anyhow;
use dibs_domain::{
    id::{LinkTarget, SaleId, SeriesId, ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{Columns, Conn, Tx},
};
use sqlx::{Row, mysql::MySqlRow};

pub struct Link {
    pub slug: String,
    pub target: LinkTarget,
}

/// Names a shop's entry in the local cache of recent links.
pub struct LinksKey(pub ShopId);

impl CacheKey for LinksKey {}

pub async fn insert(tx: &mut Tx, shop: ShopId, link: &Link) -> Result<()> {
    let kind = match link.target {
        LinkTarget::Drop(_) => "drop",
        LinkTarget::Series(_) => "series",
        LinkTarget::Sale(_) => "sale",
    };
    tx.invalidate(LinksKey(shop));
    let insert =
        sqlx::query("INSERT INTO short_links (target_id, kind, shop_id, slug) VALUES (?, ?, ?, ?)");
    insert
        .bind(link.target.id())
        .bind(kind)
        .bind(shop.0)
        .bind(&link.slug)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn slug_of(conn: &mut Conn, target: LinkTarget) -> Result<Option<String>> {
    let select = sqlx::query("SELECT * FROM short_links WHERE target_id = ?").bind(target.id());
    select.fetch_optional(conn).await?.map(|row| Ok(from_row(&row)?.slug)).transpose()
}

pub async fn target_of(conn: &mut Conn, shop: ShopId, slug: &str) -> Result<LinkTarget> {
    let select = sqlx::query("SELECT * FROM short_links WHERE shop_id = ? AND slug = ?");
    let found = select.bind(shop.0).bind(slug.as_bytes()).fetch_optional(conn).await?;
    Ok(from_row(&found.ok_or(Code::NotFound)?)?.target)
}

/// Lists the links of the shop's newest offers.
pub async fn recent(conn: &mut Conn, shop: ShopId, limit: u32) -> Result<Vec<Link>> {
    let select =
        sqlx::query("SELECT * FROM short_links WHERE shop_id = ? ORDER BY target_id DESC LIMIT ?");
    select.bind(shop.0).bind(limit).fetch_all(conn).await?.iter().map(from_row).collect()
}

/// Lists the shop's links whose slugs start with `start`, which must hold no wildcard.
pub async fn starting_with(conn: &mut Conn, shop: ShopId, start: &str) -> Result<Vec<Link>> {
    let select = sqlx::query("SELECT * FROM short_links WHERE shop_id = ? AND slug LIKE ?");
    let select = select.bind(shop.0).bind(format!("{start}%").into_bytes());
    select.fetch_all(conn).await?.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<Link> {
    let id = row.try_get("target_id")?;
    let target = match row.text("kind")? {
        "drop" => LinkTarget::Drop(TemplateId(id)),
        "series" => LinkTarget::Series(SeriesId(id)),
        "sale" => LinkTarget::Sale(SaleId(id)),
        other => return Err(anyhow!("a short link has the unknown kind {other}").into()),
    };
    Ok(Link { slug: row.text("slug")?.to_owned(), target })
}
