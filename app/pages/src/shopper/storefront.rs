//! A shop's public page, with its drops and sales under its colour and logo.

use dibs_domain::{
    id::{PictureId, ShopId},
    shop::Shop,
};
use dibs_engine::flows::{drops, sales, storefront};
use dibs_islands::Face;
use dibs_web::{Language, Params, Route, Visit, logo_path, shop_path};
use leptos::prelude::*;

use super::{home, timeline};
use crate::{
    Outcome,
    kit::{layout::Frame, links::Place, parts},
};

pub(super) async fn show(
    visit: Visit,
    Route(id): Route<ShopId>,
    Params(place): Params<Place>,
) -> Outcome {
    let (engine, language, shop) =
        (visit.engine(), visit.language, storefront::get(visit.engine(), id).await?);
    let drops = drops::list(engine, Some(id), place.page(60)?).await?;
    let sales = sales::listed(engine, Some(id), Place::default().page(60)?).await?.items;
    let pitch = language.fill("storefront-lead", &[("shop", shop.name.as_str().into())]);
    let frame = Frame::new(&visit, shop.name.clone()).await?.public().wide();
    Ok(frame.previewed(&visit.site, pitch.clone(), logo_path(&shop)).render(|| {
        view! {
            <div class="face banner"><div inner_html=Face::emblem(&shop)></div><h1>{shop.name.clone()}</h1><p>{pitch}</p></div>
            {(drops.items.is_empty() && sales.is_empty()).then(|| parts::empty(language, "storefront-empty", None))}
            {home::sections(&visit, drops.items)}
            {parts::more(&visit, drops.next, &[])}
            {timeline::stops(&visit, &sales)}
        }
        .into_any()
    }))
}

pub(super) async fn logo(visit: Visit, Route((shop, id)): Route<(ShopId, PictureId)>) -> Outcome {
    Ok(visit.logo(shop, id).await?)
}

pub(super) fn link(language: Language, shop: &Shop) -> AnyView {
    let text = language.fill("storefront-link", &[("shop", shop.name.as_str().into())]);
    view! { <p class="aside"><a href=shop_path(shop)>{text}</a></p> }.into_any()
}
