//! What the command line can do to a shop. Access to the database is the only authority needed, so
//! a page comes here through `ops::oversight`, which checks its caller.

use dibs_domain::{id::ShopId, shop::Shop};
use dibs_infra::{Page, Paged, Result, boxed};

use super::{context::ShopsContext, store};

/// Lists the shops whose name or slug holds `search`, newest first and without their branches.
#[boxed]
pub async fn list(cx: &ShopsContext, search: &str, page: Page) -> Result<Paged<Shop>> {
    store::all(&mut *cx.infra.db.conn().await?, search, page).await
}

/// Suspends or reinstates a shop. A suspended shop has no public page, tickets, till or API, and
/// its jobs wait. None of its data is lost.
#[boxed]
pub async fn set_suspended(cx: &ShopsContext, id: ShopId, is_suspended: bool) -> Result<Shop> {
    let mut tx = cx.infra.db.begin().await?;
    let mut shop = store::lock(&mut tx, id).await?;
    shop.is_suspended = is_suspended;
    store::save(&mut tx, &shop).await?;
    tx.commit().await?;
    Ok(shop.into_inner())
}
