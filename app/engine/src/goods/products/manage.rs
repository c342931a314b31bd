//! Creates and edits a merchant's products, and keeps their pictures.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId},
    product::{MovementKind, Product, ProductInput},
};
use dibs_infra::{Result, boxed, db::Tx, files::Download, idempotency, pictures, public_ids};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    adjustments::move_stock,
    reads::{ProductWithStock, get},
    store,
};
use crate::{
    goods::GoodsContext,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    stock, versions,
};

/// The most pixels that a stored picture has on either side.
const PICTURE_PIXELS: u32 = 1_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductChange {
    pub name: Option<String>,
    pub price: Option<i64>,
    /// The edit is refused if the product's name or price has changed since this version.
    pub version: Option<String>,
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
