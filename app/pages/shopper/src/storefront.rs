//! A shop's logo, and the link from an offer to the shop's page.

use dibs_domain::{
    id::{PictureId, ShopId},
    shop::Shop,
};
use dibs_web::{Language, PathParams, RequestContext, shop_path};
use leptos::prelude::*;

use crate::PageResult;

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
