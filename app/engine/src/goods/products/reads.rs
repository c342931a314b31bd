//! Finds and lists a merchant's products, and their stock movements.

use dibs_domain::{
    claim::Stock, id::ProductId, product::Product, refusal::Code, staff::Permission,
};
use dibs_infra::{Page, Paged, Result, boxed};

use super::store;
use crate::{
    goods::GoodsContext,
    shops::{ManagerAuth, StaffAuth},
    stock::movements::{self, Movement},
};

pub type ProductWithStock = (Product, Stock);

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
