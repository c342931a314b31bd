//! Reads a shop's templates for its managers, always straight from MySQL.

use std::collections::BTreeMap;

use dibs_domain::{id::TemplateId, list_filter::StatusFilterInput};
use dibs_infra::{Page, Paged, Result, boxed};

use super::{store, views::TemplateWithStock};
use crate::{coupons::CouponsContext, shops::ManagerAuth};

#[boxed]
pub async fn get(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    id: TemplateId,
) -> Result<TemplateWithStock> {
    Ok(store::in_shop(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await?.into())
}

/// Returns the names that a coupon for these SKUs would show if it were saved now.
#[boxed]
pub async fn product_names(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    skus: &[String],
) -> Result<BTreeMap<String, String>> {
    store::product_names(&mut *cx.infra.db.conn().await?, auth.shop().id, skus).await
}

/// Lists the shop's templates that a filter shows and whose names contain `search`, newest first.
#[boxed]
pub async fn list(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    search: &str,
    filter: &StatusFilterInput,
    page: Page,
) -> Result<Paged<TemplateWithStock>> {
    let filter = filter.check(auth.shop())?;
    let mut conn = cx.infra.db.conn().await?;
    Ok(store::of_shop(&mut conn, auth.shop().id, search.trim(), filter, page)
        .await?
        .map(TemplateWithStock::from))
}

/// Lists those of the shop's templates that it can send now and whose names contain `search`, newest
/// first.
#[boxed]
pub async fn sendable(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    search: &str,
    page: Page,
) -> Result<Paged<TemplateWithStock>> {
    let mut conn = cx.infra.db.conn().await?;
    Ok(store::sendable(&mut conn, auth.shop().id, search.trim(), page)
        .await?
        .map(TemplateWithStock::from))
}
