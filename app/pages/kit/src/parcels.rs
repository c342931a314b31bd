//! Views of a parcel's address and tracking, which buyers and merchants both see.

use dibs_domain::shipping::{Address, Tracking};
use dibs_engine::goods::orders::OrderDetails;
use dibs_web::Language;
use leptos::prelude::*;

/// Renders an address as it goes on a label, with its phone number below.
pub fn address(language: Language, it: &Address) -> AnyView {
    let lines = it.label(language.0).into_iter().chain(it.phone.clone());
    let lines = Vec::from_iter(lines.map(|line| view! { <span dir="auto">{line}</span> }));
    view! { <div class="parcel-address">{lines}</div> }.into_any()
}

/// Renders the carrier and the number, with a link to the carrier's page if that is known.
pub fn tracking(language: Language, it: &Tracking) -> AnyView {
    let facts = vec![
        ("column-packing-carrier", it.carrier.clone()),
        ("column-packing-tracking", it.number.clone()),
    ];
    let link = it.link().map(|href| {
        view! { <div><a class="button" href=href rel="noreferrer">{language.say("shipping-track")}</a></div> }
    });
    let pairs = crate::parts::pairs(language, facts);
    let pairs =
        (*it != Tracking::default()).then(|| view! { <div class="parcel-tracking">{pairs}</div> });
    view! { {pairs}{link} }.into_any()
}

/// Says how much of an order's total is for shipping, if any is.
pub fn fee(language: Language, placed: &OrderDetails) -> AnyView {
    let fee = placed.sale().delivery.fee();
    let text =
        || language.fill("shipping-included", &[("fee", placed.shop.currency.exact(fee).into())]);
    (fee > 0).then(|| view! { <div class="hint">{text()}</div> }).into_any()
}
