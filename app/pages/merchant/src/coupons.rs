//! The table of issued coupons that several pages show, and the parts of its rows.

use dibs_domain::{
    coupon::{Coupon, Status},
    holder::Holder,
    shop::Shop,
};
use dibs_engine::{Paged, coupons::Held};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::{
    kit::{links, parts},
    paths,
};

/// Renders a table of coupons. `name` is the table's message key, and `q` is the search that found
/// them.
pub fn table(cx: &RequestContext, shop: &Shop, name: &str, found: Paged<Held>, q: &str) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let row = |held: Held| {
        vec![
            holder_link(language, shop, &held),
            code_link(shop, &held.coupon),
            parts::status_badge(language, held.coupon.status(now)),
            language.brief_time(held.coupon.issued_at, shop, now).into_any(),
            revoke_button(cx, shop, &held.coupon, None),
        ]
    };
    let headings =
        ["column-holder", "column-code", "column-status", "column-issued", "column-action"];
    let listing = parts::listing(cx, name, &headings, found.map(row), &[("q", q)]);
    view! { <div class="customers-coupons">{listing}</div> }.into_any()
}

/// Renders the name of a coupon's holder, as a link to their page.
pub fn holder_link(language: Language, shop: &Shop, held: &Held) -> AnyView {
    let Some(holder) = &held.coupon.holder else {
        return language.say("customers-nobody").into_any();
    };
    let name = language.holder(holder, held.username.as_deref());
    view! { <a href=paths::customer(shop.id, holder)>{name}</a> }.into_any()
}

pub fn code_link(shop: &Shop, coupon: &Coupon) -> AnyView {
    let href = paths::coupon(shop.id, &coupon.code);
    let class = if coupon.own_code.is_some() { "code own-code" } else { "code" };
    view! { <a class=class href=href>{coupon.printed_code()}</a> }.into_any()
}

/// Renders the button that revokes a coupon, if it is unused. It leads to the page of `customer`, or
/// else to the coupon's own.
pub fn revoke_button(
    cx: &RequestContext,
    shop: &Shop,
    coupon: &Coupon,
    customer: Option<&Holder>,
) -> AnyView {
    if coupon.status(cx.engine().now()) != Status::Unused {
        return ().into_any();
    }
    let (id, code) = (coupon.id.to_string(), coupon.code.spaced());
    let holder = customer.map(Holder::to_string);
    let mut fields = vec![("id", id.as_str()), ("q", code.as_str())];
    fields.extend(holder.as_deref().map(|holder| ("holder", holder)));
    let name = if coupon.own_code.is_some() { "own-code-revoke" } else { "revoke" };
    parts::confirmed(cx.language, name, format!("{}/coupons", links::shop(shop.id)), &fields)
}
