//! A shop's products.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId, ShopId},
    product::Product,
    refusal::{Code, Reason},
};
use sqlx::{Row, mysql::MySqlRow};

use super::stock;
use crate::{
    Page, Paged, Result,
    error::inserted,
    mechanisms::{
        db::Conn,
        sql::{self, Columns, Sql},
    },
};

pub async fn insert(tx: &mut Conn, it: &Product) -> Result<()> {
    let insert =
        sqlx::query("INSERT INTO products (id, shop_id, sku, name, price) VALUES (?, ?, ?, ?, ?)");
    let insert =
        insert.bind(it.id.0).bind(it.shop.0).bind(it.sku.as_bytes()).bind(&it.name).bind(it.price);
    let taken = Code::Conflict.because(Reason::SkuTaken).at("sku");
    if inserted(insert.execute(tx).await)? { Ok(()) } else { Err(taken.into()) }
}

/// For changing its own fields. Its stock is not locked.
pub async fn lock(tx: &mut Conn, id: ProductId) -> Result<(Product, Stock)> {
    sqlx::query("SELECT 1 FROM products WHERE id = ? FOR UPDATE")
        .bind(id.0)
        .fetch_optional(&mut *tx)
        .await?;
    get(tx, id).await
}

pub async fn update(tx: &mut Conn, it: &Product) -> Result<()> {
    let update =
        sqlx::query("UPDATE products SET name = ?, price = ?, picture_id = ? WHERE id = ?");
    update
        .bind(&it.name)
        .bind(it.price)
        .bind(it.picture.map(|id| id.0))
        .bind(it.id.0)
        .execute(tx)
        .await?;
    Ok(())
}

/// Of any shop.
pub async fn get(conn: &mut Conn, id: ProductId) -> Result<(Product, Stock)> {
    let select = sqlx::query("SELECT * FROM products JOIN stock USING (id) WHERE id = ?");
    with_stock(&select.bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn by_skus(
    conn: &mut Conn,
    shop: ShopId,
    skus: &[&str],
) -> Result<Vec<(Product, Stock)>> {
    let select = Sql::new(
        "SELECT * FROM products FORCE INDEX (by_sku) JOIN stock USING (id) WHERE shop_id = ",
    );
    select
        .value(shop.0)
        .then(" AND sku")
        .among(skus)
        .fetch(conn)
        .await?
        .iter()
        .map(with_stock)
        .collect()
}

/// Those with `search` in their name or SKU.
pub async fn of_shop(
    conn: &mut Conn,
    shop: ShopId,
    search: &str,
    page: Page,
) -> Result<Paged<(Product, Stock)>> {
    let select = sqlx::query(
        "SELECT * FROM products JOIN stock USING (id) WHERE shop_id = ? AND id < ? \
         AND (name LIKE ? ESCAPE '!' OR LOWER(CONVERT(sku USING utf8mb4)) LIKE LOWER(?) ESCAPE '!') ORDER BY id DESC LIMIT ?",
    );
    let (select, pattern) = (select.bind(shop.0).bind(page.below()), sql::containing(search));
    let rows = select.bind(&pattern).bind(&pattern).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, with_stock, |(product, _)| product.id.0)
}

pub fn from_row(row: &MySqlRow) -> Result<Product> {
    Ok(Product {
        id: ProductId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        sku: row.text("sku")?.to_owned(),
        name: row.try_get("name")?,
        price: row.try_get("price")?,
        picture: row.maybe_id("picture_id", PictureId)?,
    })
}

fn with_stock(row: &MySqlRow) -> Result<(Product, Stock)> {
    Ok((from_row(row)?, stock::from_row(row)?))
}
