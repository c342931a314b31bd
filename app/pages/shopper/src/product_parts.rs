//! How a shopper's pages show a product in a sale: its pictures, price, sizes and description.

use dibs_domain::{
    claim::Stock,
    id::{ClaimableId, OfferId, PictureId},
    product::Product,
    sale::Offer,
};
use dibs_engine::goods::sales::SaleView;
use dibs_web::{Language, claimable_path, picture_path_of};
use leptos::prelude::*;

use crate::kit::goods;

/// Renders the product's card around `stub`, which has its button. With `is_chosen` the card is
/// that of `offer`, and without it that of all its product's sizes.
pub fn card(
    language: Language,
    view: &SaleView,
    (offer, is_chosen): (&Offer, bool),
    stub: AnyView,
) -> AnyView {
    let (product, sizes) = (&offer.product, view.sizes_of(offer));
    let prices = match is_chosen {
        true => goods::prices(language, &view.shop, offer),
        false => lowest_price(language, view, &sizes),
    };
    let chosen = is_chosen.then_some(offer.id);
    let picker = product.size.as_ref().map(|_| picker(language, view, &sizes, chosen));
    // A sale that was given no headline has its product's name.
    let headline = (view.sale.name != product.name)
        .then(|| view! { <p class="hint">{view.sale.name.clone()}</p> });
    view! {
        <article class="coupon offer claim">
            {pictures(language, product)}
            <div class="offer-name">
                {headline}
                <h1>{product.name.clone()}</h1>
                {prices}
                {picker}
            </div>
            <div class="stub">{stub}</div>
        </article>
    }
    .into_any()
}

/// Renders the price of a product's sizes, or the lowest with "From" if they differ.
pub fn lowest_price(language: Language, view: &SaleView, sizes: &[(&Offer, Stock)]) -> AnyView {
    let Some((cheapest, _)) = sizes.iter().min_by_key(|(offer, _)| offer.price) else {
        return ().into_any();
    };
    let differs = sizes.iter().any(|(offer, _)| offer.price != cheapest.price);
    let from = differs.then(|| view! { <p class="hint">{language.say("price-from")}</p> });
    view! { {from}{goods::prices(language, &view.shop, cheapest)} }.into_any()
}

/// Renders the only picture, or several in a strip that scrolls sideways.
fn pictures(language: Language, product: &Product) -> AnyView {
    let all = product.pictures();
    if all.len() < 2 {
        return product.picture.map(|_| goods::picture(product)).into_any();
    }
    let picture = |(index, id): (usize, &PictureId)| {
        let place = [("number", (index + 1).into()), ("count", all.len().into())];
        let (source, label) =
            (picture_path_of(product, *id), language.fill("picture-number", &place));
        view! { <img src=source alt=label loading="lazy" /> }.into_any()
    };
    let pictures = Vec::from_iter(all.iter().enumerate().map(picture));
    view! { <div class="picture gallery" role="region" tabindex="0" aria-label=language.say("pictures")>{pictures}</div> }
        .into_any()
}

/// Renders a link to each size's own page, so that choosing needs no script. A size that is sold out
/// is a link too, since its page offers to tell when one comes back.
fn picker(
    language: Language,
    view: &SaleView,
    sizes: &[(&Offer, Stock)],
    chosen: Option<OfferId>,
) -> AnyView {
    let size = |(offer, stock): &(&Offer, Stock)| {
        let is_gone = !view.sale.is_draw() && stock.remaining() == 0;
        let note = is_gone.then(|| view! { " "<small>{language.say("size-sold-out")}</small> });
        let (href, class) =
            (claimable_path(ClaimableId::Offer(offer.id)), is_gone.then_some("gone"));
        let current = (chosen == Some(offer.id)).then_some("page");
        let label = offer.product.size_label().map(str::to_owned);
        view! { <a href=href class=class aria-current=current><span>{label}</span>{note}</a> }
            .into_any()
    };
    let links = Vec::from_iter(sizes.iter().map(size));
    view! { <nav class="size-picker" aria-label=language.say("size-picker")>{links}</nav> }
        .into_any()
}

pub fn description(language: Language, product: &Product) -> AnyView {
    let text = product.description.clone();
    let section = (!text.is_empty()).then(|| {
        view! { <section><h2>{language.say("description")}</h2><p class="description">{text}</p></section> }
    });
    section.into_any()
}
