//! A shop's public page, with its drops and sales under its colour and logo.

use dibs_domain::{
    id::{PictureId, ShopId},
    shop::Shop,
};
use dibs_engine::{coupons::drops, goods::sales, shops::storefront};
use dibs_islands::Face;
use dibs_web::{Language, PathParams, QueryParams, RequestContext, logo_path, shop_path};
use leptos::prelude::*;

use super::{home, timeline};
use crate::{
    PageResult,
    kit::{layout::Frame, links::PageQuery, parts},
};

pub(super) async fn show(
    cx: RequestContext,
    PathParams(id): PathParams<ShopId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (engine, language, shop) =
        (cx.engine(), cx.language, storefront::get(&cx.engine().shops, id).await?);
    let drops = drops::list(&engine.coupons, Some(id), place.page(60)?).await?;
    let sales = sales::listed(&engine.goods, Some(id), place.second(60)?).await?;
    let pitch = language.fill("storefront-lead", &[("shop", shop.name.as_str().into())]);
    let frame = Frame::new(&cx, shop.name.clone()).await?.public().wide();
    Ok(frame.with_open_graph(&cx.site, pitch.clone(), logo_path(&shop)).render(|| {
        view! {
            <div class="face banner"><div inner_html=Face::emblem(&shop)></div><h1>{shop.name.clone()}</h1><p>{pitch}</p></div>
            {(drops.items.is_empty() && sales.items.is_empty()).then(|| parts::empty(language, "storefront-empty", None))}
            {home::sections(&cx, drops.items)}
            {parts::more(&cx, drops.next, &[])}
            {timeline::stops(&cx, &sales.items)}
            {parts::more_of_second(&cx, sales.next, &[])}
        }
        .into_any()
    }))
}

pub(super) async fn logo(
    cx: RequestContext,
    PathParams((shop, id)): PathParams<(ShopId, PictureId)>,
) -> PageResult {
    Ok(cx.logo(shop, id).await?)
}

pub(super) fn link(language: Language, shop: &Shop) -> AnyView {
    let text = language.fill("storefront-link", &[("shop", shop.name.as_str().into())]);
    view! { <p class="aside"><a href=shop_path(shop)>{text}</a></p> }.into_any()
}
