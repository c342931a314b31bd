//! Views of products, offers and orders that several pages share.

use dibs_domain::{
    order::Status,
    product::Product,
    sale::{Offer, Sale, State},
    shop::Shop,
    template::Phase,
};
use dibs_engine::goods::orders::OrderDetails;
use dibs_web::{Language, Problem, RequestContext, picture_path};
use leptos::prelude::*;

use super::{parcels, parts};

/// Renders a product's picture, or its first letter if it has none. The name is always beside it,
/// so it needs no alt text.
pub fn picture(product: &Product) -> AnyView {
    match picture_path(product) {
        Some(path) => view! { <img class="picture" src=path alt="" loading="lazy" /> }.into_any(),
        None => view! { <div class="picture none" aria-hidden="true">{product.name.chars().next()}</div> }.into_any(),
    }
}

/// Renders an offer's price, and the regular price struck through if that is higher.
pub fn prices(language: Language, shop: &Shop, offer: &Offer) -> AnyView {
    let old = || view! { <s><span class="unseen">{language.say("old-price")}</span>{shop.currency.exact(offer.product.price)}</s> };
    view! { <p class="prices"><strong>{shop.currency.exact(offer.price)}</strong>" "{(offer.product.price > offer.price).then(old)}</p> }.into_any()
}

/// Moves a refusal to the form's `field` that stands for several sizes, and names the one at fault.
pub fn moved_to(
    language: Language,
    mut problem: Problem,
    field: String,
    size: Option<&str>,
) -> Problem {
    if let Some(size) = size {
        let values = [("size", size.into()), ("detail", problem.detail.clone().into())];
        problem.detail = language.fill("about-size", &values);
    }
    problem.field = Some(field);
    problem
}

pub fn sale_badge(cx: &RequestContext, sale: &Sale) -> AnyView {
    let (tone, name) = match sale.phase(cx.engine().now()) {
        _ if sale.state == State::Cancelled => ("plain", "cancelled"),
        phase @ Phase::Open => ("good", phase.into()),
        phase @ Phase::Upcoming => ("info", phase.into()),
        phase => ("plain", phase.into()),
    };
    parts::badge(tone, cx.language.say(&format!("phase-{name}")))
}

pub fn order_badge(cx: &RequestContext, placed: &OrderDetails) -> AnyView {
    let status = placed.order.status(cx.engine().now());
    let tone = match status {
        Status::Unpaid => "warning",
        Status::Paid => "good",
        _ => "plain",
    };
    let badge = parts::badge(tone, cx.language.say(&format!("order-{}", <&str>::from(status))));
    if !placed.order.has_test_payment() {
        return badge;
    }
    view! { {badge}" "{parts::badge("warning", cx.language.say("paying-test"))} }.into_any()
}

/// Renders a line that says whether an order was collected or shipped, once it is paid.
pub fn collection(cx: &RequestContext, placed: &OrderDetails) -> AnyView {
    let text = cx.language.delivery_status(placed);
    text.map(|text| view! { <div class="hint">{text}</div> }).into_any()
}

/// Renders an order's product, quantity, total and status, and whether it was collected.
pub fn order_summary(cx: &RequestContext, placed: &OrderDetails) -> AnyView {
    let (OrderDetails { order, shop, .. }, product) = (placed, &placed.offer().product);
    view! {
        <div class="goods">
            {picture(product)}
            <div>
                <h2>{format!("{} × {}", order.quantity, product.title())}</h2>
                <p class="hint">{shop.name.clone()}</p>
                <p class="prices"><strong>{shop.currency.exact(order.total)}</strong>" "{order_badge(cx, placed)}</p>
                {parcels::fee(cx.language, placed)}
                {collection(cx, placed)}
            </div>
        </div>
    }
    .into_any()
}
