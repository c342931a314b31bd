//! Edits a merchant's products. An edit of one size changes what all the sizes share.

use dibs_domain::{
    id::{PictureId, ProductId},
    product::Product,
    refusal::{At, Reason},
    size,
};
use dibs_infra::{Result, boxed, files, idempotency};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    reads::{ProductWithStock, get},
    store,
};
use crate::{
    goods::{GoodsContext, sales},
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    versions,
};

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductChange {
    pub name: Option<String>,
    pub price: Option<i64>,
    pub description: Option<String>,
    /// A new label for this size. The other fields change all sizes of the product.
    pub size: Option<String>,
    /// Which of its pictures to keep, in their new order.
    pub picture_ids: Option<Vec<PictureId>>,
    /// The edit is refused if the name, price, description or size has changed since this version.
    pub version: Option<String>,
}

/// Applies a change to a product. A sale that is already published keeps the list price that it
/// shows.
#[boxed]
pub async fn edit(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    change: &ProductChange,
) -> Result<ProductWithStock> {
    let apply = |product: &mut Product, other_sizes: &[Product]| -> Result<()> {
        let before = product.clone();
        product.describe(
            change.name.as_deref().unwrap_or(&before.name),
            change.price.unwrap_or(before.price),
            change.description.as_deref().unwrap_or(&before.description),
        )?;
        if let Some(typed) = &change.size {
            let taken = other_sizes.iter().filter_map(Product::size_label);
            let own = product.size.as_mut().ok_or(Reason::HasNoSizes).at("size")?;
            own.label = size::label(typed, taken).at("size")?;
        }
        if let Some(kept) = &change.picture_ids {
            keep_pictures(product, kept)?;
        }
        let current = version(&before);
        versions::check(change.version.as_deref(), &current, version(product) != current)
    };
    rewrite(cx, auth, id, None, &apply).await
}

fn keep_pictures(product: &mut Product, kept: &[PictureId]) -> Result<()> {
    let current = product.pictures();
    for (index, picture) in kept.iter().enumerate() {
        if !current.contains(picture) {
            return Err(Reason::UnknownPicture.at("picture_ids").into());
        }
        if kept[..index].contains(picture) {
            return Err(Reason::ListedTwice.at("picture_ids").into());
        }
    }
    Ok(product.set_pictures(kept)?)
}

pub fn version(product: &Product) -> String {
    match (product.description.as_str(), product.size_label()) {
        // Release 1 hashed only these two fields, and the versions that it gave out must still
        // match.
        ("", None) => versions::of(&(&product.name, product.price)),
        more => versions::of(&(&product.name, product.price, more)),
    }
}

/// Changes a product, given its other sizes.
type Change<'a> = &'a (dyn Fn(&mut Product, &[Product]) -> Result<()> + Sync);

/// Applies `change` to a product under its lock, saves it and writes the activity log, at most once
/// for each idempotency `key`.
pub(super) async fn rewrite(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: ProductId,
    key: Option<&str>,
    change: Change<'_>,
) -> Result<ProductWithStock> {
    let seen = get(cx, auth, id).await?.0;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    if idempotency::earlier(&mut tx, seen.shop.0, key, &(id, "edit"), id.0).await?.is_some() {
        return store::get(&mut tx, id).await;
    }
    let (mut product, stock) = store::lock(&mut tx, &seen).await?;
    let sizes = store::sizes(&mut tx, &[seen.group().0]).await?;
    let others = Vec::from_iter(sizes.into_iter().map(|(it, _)| it).filter(|it| it.id != id));
    let old_pictures = product.pictures();
    change(&mut product, &others)?;
    store::update(&mut tx, &product).await?;
    let pictures = product.pictures();
    for picture in &pictures {
        if !old_pictures.contains(picture) {
            files::keep(&mut tx, picture.0).await?;
        }
    }
    for picture in &old_pictures {
        if !pictures.contains(picture) {
            files::release(&mut tx, picture.0).await?;
        }
    }
    let changed = Vec::from_iter(others.iter().map(|it| it.id.0).chain([id.0]));
    sales::invalidate_offering(&mut tx, &changed).await?;
    let edited = Event::ProductEdited { name: product.name.clone() };
    activity::record(&mut tx, activity_id, auth, None, edited)?;
    tx.commit().await.map(|()| (product.into_inner(), stock))
}
