//! The pages that list offers: the front page and each shop's own, and the short links to offers.

mod cards;
mod listings;
pub(crate) mod short_link;

use std::sync::Arc;

use dibs_domain::{id::ShopId, shop::Shop};
use dibs_engine::shops::storefront;
use dibs_islands::Face;
use dibs_web::{PathParams, QueryParams, RequestContext, logo_path};
use leptos::prelude::*;

use self::listings::Place;
use crate::{PageResult, kit::layout::Frame};

/// Shows the offers of every shop that is on the front page, or the install's only shop.
pub(super) async fn show(cx: RequestContext, QueryParams(place): QueryParams<Place>) -> PageResult {
    let only = storefront::only(&cx.engine().shops).await?;
    if let Some(shop) = only.filter(|shop| shop.is_listed && !shop.is_suspended) {
        return shop_page(&cx, shop, &place).await;
    }
    let (title, listings) = (cx.language.say("front-title"), place.load(&cx, None).await?);
    let frame = Frame::new(&cx, title.clone()).await?.public().wide();
    Ok(frame
        .with_notice(place.done.as_deref())
        .render(|| view! { <h1>{title}</h1>{listings.view(&cx, "drops-empty")} }.into_any()))
}

pub(super) async fn show_shop(
    cx: RequestContext,
    PathParams(slug): PathParams<String>,
    QueryParams(place): QueryParams<Place>,
) -> PageResult {
    shop_page(&cx, storefront::by_slug(&cx.engine().shops, &slug).await?, &place).await
}

pub(super) async fn show_shop_by_id(
    cx: RequestContext,
    PathParams(id): PathParams<ShopId>,
    QueryParams(place): QueryParams<Place>,
) -> PageResult {
    shop_page(&cx, storefront::get(&cx.engine().shops, id).await?, &place).await
}

async fn shop_page(cx: &RequestContext, shop: Arc<Shop>, place: &Place) -> PageResult {
    let listings = place.load(cx, Some(shop.id)).await?;
    let pitch = cx.language.fill("storefront-lead", &[("shop", shop.name.as_str().into())]);
    let frame = Frame::new(cx, shop.name.clone()).await?.branded(&shop).public().wide();
    let frame = frame.with_open_graph(&cx.site, pitch, logo_path(&shop));
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        view! {
            <div class="face banner">
                <div inner_html=Face::emblem(&shop)></div>
                <h1>{shop.name.clone()}</h1>
                <p>{cx.language.say("poster-shop")}</p>
            </div>
            {listings.view(cx, "storefront-empty")}
        }
        .into_any()
    }))
}
