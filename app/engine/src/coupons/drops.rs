//! Drops as shoppers see them. Nothing here decides a claim, so all of it may be a second old, and
//! during an outage it is as old as the outage.

use std::sync::Arc;

use dibs_domain::{
    id::{ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage, unless_damaged};

use super::{
    context::CouponsContext,
    templates::{self, DropView, Listing, PublishedTemplate},
};
use crate::{shops, stock};

/// Returns a published template from the caches, or `not_found` if it is not a drop.
pub(crate) async fn published(
    cx: &CouponsContext,
    id: TemplateId,
    in_outage: InOutage,
) -> Result<Arc<PublishedTemplate>> {
    cx.infra.require_public_id(id.0).await?;
    let published = templates::published(cx, id, in_outage).await?;
    if published.template.is_drop() { Ok(published) } else { Err(Code::NotFound.into()) }
}

/// Returns a drop with its stock and its shop, for display.
#[boxed]
pub async fn get(cx: &CouponsContext, id: TemplateId) -> Result<DropView> {
    let template = published(cx, id, InOutage::ServeStale).await?.template.clone();
    let (stock, shop) =
        (stock::recent(&cx.stock, id).await?, shops::for_display(&cx.shops, template.shop).await?);
    Ok(DropView { template, stock, shop })
}

/// Lists the drops of one shop, or of all that are on the front page. Only the first page is cached.
#[boxed]
pub async fn list(
    cx: &CouponsContext,
    shop: Option<ShopId>,
    listing: Listing,
    page: Page,
) -> Result<Paged<DropView>> {
    let load = async {
        let listed =
            templates::listed(&mut *cx.infra.db.conn().await?, shop, listing, cx.infra.now(), page)
                .await?;
        let mut items = Vec::new();
        for (template, stock) in listed.items {
            let shop = unless_damaged(template.shop.0, shops::get(&cx.shops, template.shop).await)?;
            items.extend(shop.map(|shop| DropView { template, stock, shop }));
        }
        Ok(Paged { items, next: listed.next })
    };
    if page.after.is_none() {
        cx.caches.drop_lists.get_or(InOutage::ServeStale, (shop, listing, page.limit), load).await
    } else {
        load.await
    }
}
