//! Creates a merchant's products, and adds sizes to them.

use dibs_domain::{
    claim::Stock,
    id::ProductId,
    product::{MovementKind, Product, ProductInput},
    refusal::{Code, Reason},
    size::{self, SizeInput},
};
use dibs_infra::{Error, Result, boxed, db::Tx, files, idempotency, public_ids};

use super::{
    adjustments::move_stock,
    pictures,
    reads::{ProductWithStock, get},
    store,
};
use crate::{
    goods::GoodsContext,
    quotas,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    stock,
};

/// Creates a product with its first stock, in all its sizes or in none, and returns the first. A
/// repeat of the idempotency `key` returns the product that the first request created.
#[boxed]
pub async fn create(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    input: &ProductInput,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    create_with_pictures(cx, auth, input, Vec::new(), key).await
}

/// Creates a product as [`create`] does, with the pictures that were `uploaded`.
#[boxed]
pub async fn create_with_pictures(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    input: &ProductInput,
    uploaded: Vec<Vec<u8>>,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut ids = cx.infra.ids.take(input.count()?).await?;
    ids.sort_unstable();
    let sizes = Product::in_sizes(&ids, shop, input)?;
    let shown = pictures::convert(cx, shop, uploaded).await?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, input, ids[0]).await? {
        return store::get(&mut tx, ProductId(first)).await;
    }
    quotas::PRODUCTS.require(&mut tx, shop.0, sizes.len()).await?;
    for (index, (mut product, quantity)) in sizes.into_iter().enumerate() {
        product.set_pictures(&shown)?;
        insert(&mut tx, &product, quantity).await.map_err(|error| match error {
            Error::Refused(refusal) if product.size.is_some() => {
                Error::from(size::in_list(refusal, index))
            }
            other => other,
        })?;
    }
    for picture in &shown {
        files::keep(&mut tx, picture.0).await?;
    }
    let created = store::get(&mut tx, ProductId(ids[0])).await?;
    let added = Event::ProductAdded { name: created.0.name.clone() };
    activity::record(&mut tx, activity_id, auth, None, added)?;
    public_ids::record(&mut tx, &ids).await?;
    tx.commit().await?;
    if !shown.is_empty() {
        // A picture's address is public, and has the product's id in it.
        public_ids::wait_until_known().await;
    }
    Ok(created)
}

/// Adds a size to the product that `id` is a size of. Sales that are published do not get it.
#[boxed]
pub async fn add_size(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    input: &SizeInput,
    key: Option<&str>,
) -> Result<ProductWithStock> {
    let (seen, [new_id, activity_id]) = (get(cx, auth, id).await?.0, cx.infra.ids.array().await?);
    let label = seen.size_label().ok_or(Code::Conflict.because(Reason::HasNoSizes))?;
    let mut tx = cx.infra.db.begin().await?;
    let earlier = idempotency::earlier(&mut tx, seen.shop.0, key, &(id, input), new_id).await?;
    if let Some(first) = earlier {
        return store::get(&mut tx, ProductId(first)).await;
    }
    quotas::PRODUCTS.lock(&mut tx, seen.shop.0);
    let (model, _) = store::lock(&mut tx, &seen).await?;
    let sizes = store::sizes(&mut tx, &[seen.group().0]).await?;
    let others = Vec::from_iter(sizes.iter().map(|(other, _)| other));
    let defaults = (size::stem(&seen.sku, label), 0);
    let (product, quantity) = model.in_size(ProductId(new_id), input, defaults, &others)?;
    let stock = add(&mut tx, auth, &product, quantity, activity_id).await?;
    public_ids::record(&mut tx, &[new_id]).await?;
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
    quotas::PRODUCTS.require(tx, product.shop.0, 1).await?;
    let stock = insert(tx, product, quantity).await?;
    activity::record(tx, activity_id, auth, None, Event::ProductAdded { name: product.title() })?;
    Ok(stock)
}

async fn insert(tx: &mut Tx, product: &Product, quantity: u32) -> Result<Stock> {
    store::insert(tx, product).await?;
    stock::insert(tx, product.id, 0).await?;
    move_stock(tx, product.id, MovementKind::Restock, quantity, "").await
}
