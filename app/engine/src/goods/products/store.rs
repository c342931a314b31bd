//! The SQL for products.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId, ShopId},
    product::Product,
    refusal::{Code, Reason},
    size::Size,
};
use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Locked, Tx},
    inserted,
    sql::{self, Sql},
};
use sqlx::{Row, mysql::MySqlRow};

use crate::stock;

/// Inserts a product. A SKU that the shop already uses is a conflict.
pub async fn insert(tx: &mut Tx, product: &Product) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO products (id, shop_id, sku, name, price, description, picture_id, more_picture_ids, \
         group_id, size_label) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    );
    let insert = insert
        .bind(product.id.0)
        .bind(product.shop.0)
        .bind(product.sku.as_bytes())
        .bind(&product.name)
        .bind(product.price)
        .bind(&product.description)
        .bind(product.picture.map(|id| id.0))
        .bind(more_picture_ids(product))
        .bind(product.size.as_ref().map(|size| size.group.0))
        .bind(product.size_label());
    let taken = Code::Conflict.because(Reason::SkuTaken).at("sku");
    if inserted(insert.execute(&mut **tx).await)? { Ok(()) } else { Err(taken.into()) }
}

/// Locks a product in all its sizes, and reads it again with its stock, which is not locked.
pub async fn lock(tx: &mut Tx, seen: &Product) -> Result<(LockedProduct, Stock)> {
    sqlx::query("SELECT 1 FROM products WHERE id = ? FOR UPDATE")
        .bind(seen.group().0)
        .fetch_optional(&mut **tx)
        .await?;
    let (product, stock) = get(tx, seen.id).await?;
    Ok((Locked::new(tx, product, LockWitness(())), stock))
}

/// Saves a product, and copies what its sizes share to the others.
pub async fn update(tx: &mut Tx, product: &LockedProduct) -> Result<()> {
    let product = product.held_by(tx);
    let update = Sql::new("UPDATE products SET name = ")
        .value(&product.name)
        .then(", price = ")
        .value(product.price)
        .then(", description = ")
        .value(&product.description)
        .then(", picture_id = ")
        .value(product.picture.map(|id| id.0))
        .then(", more_picture_ids = ")
        .value(more_picture_ids(product));
    let which = if product.size.is_some() { " WHERE group_id = " } else { " WHERE id = " };
    update.then(which).value(product.group().0).execute(tx).await?;
    if let Some(label) = product.size_label() {
        let update = sqlx::query("UPDATE products SET size_label = ? WHERE id = ?");
        update.bind(label).bind(product.id.0).execute(&mut **tx).await?;
    }
    Ok(())
}

fn more_picture_ids(product: &Product) -> String {
    Vec::from_iter(product.more_pictures.iter().map(PictureId::to_string)).join(",")
}

/// Reads all sizes of these products, in the order that they were added. A plain product has none.
pub async fn sizes(conn: &mut Conn, groups: &[u64]) -> Result<Vec<(Product, Stock)>> {
    let select = Sql::new("SELECT * FROM products JOIN stock USING (id) WHERE group_id");
    select.among(groups).then(" ORDER BY id").fetch(conn).await?.iter().map(with_stock).collect()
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

/// Lists as [`of_shop`] does, but only the first size of a product, which any size's SKU finds.
pub async fn first_sizes(
    conn: &mut Conn,
    shop: ShopId,
    search: &str,
    page: Page,
) -> Result<Paged<(Product, Stock)>> {
    let select = sqlx::query(
        "SELECT * FROM products p JOIN stock USING (id) WHERE shop_id = ? AND id < ? AND COALESCE(group_id, id) = id \
         AND (name LIKE ? ESCAPE '!' OR LOWER(CONVERT(sku USING utf8mb4)) LIKE LOWER(?) ESCAPE '!' \
              OR EXISTS (SELECT 1 FROM products other WHERE other.group_id = p.id \
                         AND LOWER(CONVERT(other.sku USING utf8mb4)) LIKE LOWER(?) ESCAPE '!')) \
         ORDER BY id DESC LIMIT ?",
    );
    let (select, pattern) = (select.bind(shop.0).bind(page.below()), sql::containing(search));
    let select = select.bind(&pattern).bind(&pattern).bind(&pattern).bind(page.rows());
    page.read(&select.fetch_all(conn).await?, with_stock, |(product, _)| product.id.0)
}

pub fn from_row(row: &MySqlRow) -> Result<Product> {
    let more_pictures = row.text("more_picture_ids")?.split_terminator(',');
    let more_pictures = more_pictures.map(|id| id.parse::<PictureId>().map_err(Error::failed));
    let size = row.maybe_id("group_id", ProductId)?.zip(row.maybe_text("size_label")?);
    Ok(Product {
        id: ProductId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        sku: row.text("sku")?.to_owned(),
        name: row.try_get("name")?,
        price: row.try_get("price")?,
        picture: row.maybe_id("picture_id", PictureId)?,
        more_pictures: more_pictures.collect::<Result<_>>()?,
        description: row.text("description")?.to_owned(),
        size: size.map(|(group, label)| Size { group, label: label.to_owned() }),
    })
}

fn with_stock(row: &MySqlRow) -> Result<(Product, Stock)> {
    Ok((from_row(row)?, stock::from_row(row)?))
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedProduct = Locked<Product, LockWitness>;
