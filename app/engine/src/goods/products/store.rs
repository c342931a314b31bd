//! The SQL for products.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId, ShopId},
    product::Product,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Locked, Tx},
    inserted,
    sql::{self, Sql},
};
use sqlx::{Row, mysql::MySqlRow};

use crate::stock;

/// Inserts a product. A SKU that the shop already uses is a conflict.
pub async fn insert(tx: &mut Tx, product: &Product) -> Result<()> {
    let insert =
        sqlx::query("INSERT INTO products (id, shop_id, sku, name, price) VALUES (?, ?, ?, ?, ?)");
    let insert = insert
        .bind(product.id.0)
        .bind(product.shop.0)
        .bind(product.sku.as_bytes())
        .bind(&product.name)
        .bind(product.price);
    let taken = Code::Conflict.because(Reason::SkuTaken).at("sku");
    if inserted(insert.execute(&mut **tx).await)? { Ok(()) } else { Err(taken.into()) }
}

/// Locks a product's own row, and returns it with its stock, which is not locked.
pub async fn lock(tx: &mut Tx, id: ProductId) -> Result<(LockedProduct, Stock)> {
    sqlx::query("SELECT 1 FROM products WHERE id = ? FOR UPDATE")
        .bind(id.0)
        .fetch_optional(&mut **tx)
        .await?;
    let (product, stock) = get(tx, id).await?;
    Ok((Locked::new(tx, product, LockWitness(())), stock))
}

pub async fn update(tx: &mut Tx, product: &LockedProduct) -> Result<()> {
    let product = product.held_by(tx);
    let update =
        sqlx::query("UPDATE products SET name = ?, price = ?, picture_id = ? WHERE id = ?");
    update
        .bind(&product.name)
        .bind(product.price)
        .bind(product.picture.map(|id| id.0))
        .bind(product.id.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Reads a product with its stock. The caller must check which shop it belongs to.
pub async fn get(conn: &mut Conn, id: ProductId) -> Result<(Product, Stock)> {
    let select = sqlx::query("SELECT * FROM products JOIN stock USING (id) WHERE id = ?");
    with_stock(&select.bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

/// Finds the product that a person means by `text`: the one with that very SKU, or else the newest
/// with that name or with that SKU in another case.
pub async fn called(conn: &mut Conn, shop: ShopId, text: &str) -> Result<Option<Product>> {
    if let Some((product, _)) = by_skus(conn, shop, &[text]).await?.pop() {
        return Ok(Some(product));
    }
    let select = sqlx::query(
        "SELECT * FROM products WHERE shop_id = ? \
         AND (name = ? OR LOWER(CONVERT(sku USING utf8mb4)) = LOWER(?)) ORDER BY id DESC LIMIT 1",
    );
    let found = select.bind(shop.0).bind(text).bind(text).fetch_optional(conn).await?;
    found.as_ref().map(from_row).transpose()
}

/// Reads the shop's products that have these SKUs. Unknown SKUs are left out.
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

/// Reads the shop's products that have these SKUs in any mix of capitals and small letters. It uses
/// no index on the SKU, so it is for what people type, once [`by_skus`] has not found it.
pub async fn by_skus_in_any_case(
    conn: &mut Conn,
    shop: ShopId,
    skus: &[&str],
) -> Result<Vec<Product>> {
    let select = Sql::new("SELECT * FROM products WHERE shop_id = ")
        .value(shop.0)
        .then(" AND CAST(LOWER(CONVERT(sku USING utf8mb4)) AS BINARY)")
        .among(skus.iter().map(|sku| sku.to_lowercase()));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

/// Lists the shop's products that have `search` in their name or SKU, newest first.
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

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedProduct = Locked<Product, LockWitness>;
