//! Creates, edits and reads a merchant's products, and adjusts their stock.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId},
    product::{MovementKind, Product, ProductInput},
    reference,
    refusal::{At, Code, Reason},
    spec::MAX_STOCK,
    staff::Permission,
    text,
};
use dibs_infra::{
    Page, Paged, Result, boxed, db::Tx, files::Download, idempotency, pictures, public_ids,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::store;
use crate::{
    goods::GoodsContext,
    shops::{
        ManagerAuth, StaffAuth,
        activity::{self, Event},
    },
    stock::{
        self, LockedStockRows,
        movements::{self, Movement},
    },
    versions,
};

/// The most pixels that a stored picture has on either side.
const PICTURE_PIXELS: u32 = 1_000;

pub type ProductWithStock = (Product, Stock);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductChange {
    pub name: Option<String>,
    pub price: Option<i64>,
    /// The edit is refused if the product's name or price has changed since this version.
    pub version: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub quantity: i64,
    /// Kept with the movement.
    pub note: Option<String>,
}

/// Creates a product with its first stock. A repeat of the idempotency `key` returns the product
/// that the first request created.
#[boxed]
pub async fn create(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    input: &ProductInput,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    let (shop, [id, activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let (product, quantity) = Product::new(ProductId(id), shop, input)?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, input, id).await? {
        return store::get(&mut tx, ProductId(first)).await;
    }
    let stock = add(&mut tx, auth, &product, quantity, activity_id).await?;
    public_ids::record(&mut tx, &[id]).await?;
    tx.commit().await.map(|()| (product, stock))
}

/// Stores a new product with its first stock, and writes the activity log.
pub async fn add(
    tx: &mut Tx,
    auth: &ManagerAuth,
    product: &Product,
    quantity: u32,
    activity_id: u64,
) -> Result<Stock> {
    store::insert(tx, product).await?;
    stock::insert(tx, product.id, 0).await?;
    let stock = move_stock(tx, product.id, MovementKind::Restock, quantity, "").await?;
    let added = Event::ProductAdded { name: product.name.clone() };
    activity::record(tx, activity_id, auth, None, added)?;
    Ok(stock)
}

/// Returns one of the shop's products. Another shop's is `not_found`.
#[boxed]
pub async fn get(cx: &GoodsContext, auth: &ManagerAuth, id: ProductId) -> Result<ProductWithStock> {
    let found = store::get(&mut *cx.infra.db.conn().await?, id).await?;
    if found.0.shop == auth.shop().id { Ok(found) } else { Err(Code::NotFound.into()) }
}

#[boxed]
pub async fn by_sku(cx: &GoodsContext, auth: &StaffAuth, sku: &str) -> Result<ProductWithStock> {
    auth.require(Permission::Checkout)?;
    Ok(store::by_skus(&mut *cx.infra.db.conn().await?, auth.shop().id, &[sku.trim()])
        .await?
        .pop()
        .ok_or(Code::NotFound)?)
}

/// Finds the product that a person means by a SKU or a name.
#[boxed]
pub async fn called_by(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    text: &str,
) -> Result<Option<Product>> {
    store::called(&mut *cx.infra.db.conn().await?, auth.shop().id, text.trim()).await
}

/// Lists the shop's products that have `search` in their name or SKU, newest first.
#[boxed]
pub async fn list(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    search: &str,
    page: Page,
) -> Result<Paged<ProductWithStock>> {
    store::of_shop(&mut *cx.infra.db.conn().await?, auth.shop().id, search.trim(), page).await
}

/// Lists a product's stock movements, from the replica if there is one.
#[boxed]
pub async fn history(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    page: Page,
) -> Result<Paged<Movement>> {
    get(cx, auth, id).await?;
    cx.infra
        .read_from_replica(|mut conn| async move { movements::list(&mut conn, id, page).await })
        .await
}

#[boxed]
pub async fn restock(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    adjustment: &Adjustment,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    adjust(cx, auth, id, (MovementKind::Restock, adjustment), key).await
}

/// Removes units that were lost, broken or miscounted from a product's stock.
#[boxed]
pub async fn write_off(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    adjustment: &Adjustment,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    adjust(cx, auth, id, (MovementKind::WriteOff, adjustment), key).await
}

/// Restocks or writes off, as `kind` says, at most once for each idempotency `key`.
async fn adjust(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    (kind, adjustment): (MovementKind, &Adjustment),
    key: Option<&str>,
) -> Result<ProductWithStock> {
    let (Product { name, .. }, [activity_id]) =
        (get(cx, auth, id).await?.0, cx.infra.ids.array().await?);
    let count = text::within(adjustment.quantity, 1..=MAX_STOCK).at("quantity")?;
    let note =
        text::paragraphs(adjustment.note.as_deref().unwrap_or_default(), reference::MAX_CHARS)
            .at("note")?;
    let mut tx = cx.infra.db.begin().await?;
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, kind, adjustment), id.0)
        .await?
        .is_none()
    {
        move_stock(&mut tx, id, kind, count, &note).await?;
        let event = if kind.is_inward() {
            Event::ProductRestocked { name, count }
        } else {
            Event::ProductWrittenOff { name, count }
        };
        activity::record(&mut tx, activity_id, auth, None, event)?;
    }
    let stocked = store::get(&mut tx, id).await?;
    tx.commit().await.map(|()| stocked)
}

/// Locks a product's stock row, applies one movement and returns the new stock. It refuses to go
/// above [`MAX_STOCK`], or to take more than is available.
async fn move_stock(
    tx: &mut Tx,
    id: ProductId,
    kind: MovementKind,
    quantity: u32,
    note: &str,
) -> Result<Stock> {
    let mut stock_rows = LockedStockRows::default();
    let now = stock_rows.lock(tx, vec![id.into()]).await?;
    let stock = stock_rows.stock(id);
    if kind.is_inward() && quantity > MAX_STOCK - stock.total {
        return Err(Reason::StockFull { max: MAX_STOCK.into() }.at("quantity").into());
    }
    if !kind.is_inward() && quantity > stock.remaining() {
        return Err(Code::SoldOut
            .because(Reason::NotEnoughStock { count: stock.remaining().into() })
            .at("quantity")
            .into());
    }
    if quantity > 0 {
        stock_rows.apply(id, kind, quantity, note);
    }
    stock_rows.write(tx, now);
    Ok(stock_rows.stock(id))
}

/// Changes a product's name or price. A sale that is already published keeps the list price that it
/// shows.
#[boxed]
pub async fn edit(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    change: &ProductChange,
) -> Result<ProductWithStock> {
    rewrite(cx, auth, id, |product| {
        let name = change.name.clone().unwrap_or_else(|| product.name.clone());
        let before = version(product);
        product.describe(&name, change.price.unwrap_or(product.price))?;
        versions::check(change.version.as_deref(), &before, version(product) != before)
    })
    .await
}

pub fn version(product: &Product) -> String {
    versions::of(&(&product.name, product.price))
}

#[boxed]
pub async fn set_picture(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    uploaded: Vec<u8>,
) -> Result<ProductWithStock> {
    get(cx, auth, id).await?;
    // A picture's address is public, and has the product's id in it.
    public_ids::wait_until_known().await;
    let picture = pictures::store(&cx.infra, uploaded, PICTURE_PIXELS).await?;
    rewrite(cx, auth, id, |product| {
        product.picture = Some(picture);
        Ok(())
    })
    .await
}

/// Returns a product's picture as a JPEG, to anyone who knows both ids.
#[boxed]
pub async fn picture(cx: &GoodsContext, id: ProductId, picture: PictureId) -> Result<Download> {
    cx.infra.require_public_id(id.0).await?;
    let current = store::get(&mut *cx.infra.db.conn().await?, id).await?.0.picture;
    pictures::open(&cx.infra, current, picture).await
}

/// Applies `change` to a product under its lock, saves it and writes the activity log.
async fn rewrite(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    change: impl FnOnce(&mut Product) -> Result<()> + Send,
) -> Result<ProductWithStock> {
    get(cx, auth, id).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let (mut product, stock) = store::lock(&mut tx, id).await?;
    let old_picture = product.picture;
    change(&mut product)?;
    store::update(&mut tx, &product).await?;
    pictures::replace(&mut tx, old_picture, product.picture).await?;
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::ProductEdited { name: product.name.clone() },
    )?;
    tx.commit().await.map(|()| (product.into_inner(), stock))
}
