//! The till's list of one customer's coupons.

use axum::response::Response;
use dibs_domain::{coupon::Coupon, holder::Holder, template::Template};
use dibs_engine::checkout::by_customer::CustomerCoupons;
use leptos::prelude::*;

use crate::{
    kit::{
        icons::Icon,
        rows::{Row, rows},
    },
    scanning,
    station::Station,
};

/// Renders the coupons, each of which opens as if it had been scanned.
pub fn page(station: &Station, found: &CustomerCoupons) -> Response {
    let (language, names) = (station.cx.language, &found.names);
    let row = |(coupon, template): &(Coupon, Template)| {
        // A coupon for its holder alone asks for the customer, who has just been named.
        let is_accepted = |name: &&Holder| match name {
            Holder::Email(_) => coupon.holder.as_ref().is_some_and(Holder::may_have_address),
            _ => coupon.holder.as_ref() == Some(name),
        };
        let holder = names.iter().find(is_accepted).and_then(Holder::name).unwrap_or_default();
        Row {
            href: station.link("", &[("code", coupon.code.as_str()), ("holder", holder)]),
            icon: Some(Icon::Ticket),
            title: template.spec.name.clone(),
            details: vec![language.valid_until(coupon.expires_at, station.auth.shop())],
            ..Row::default()
        }
    };
    let customer = names.iter().find_map(Holder::name).unwrap_or_default();
    let say = |key| language.fill(key, &[("customer", customer.into())]);
    station.render(None, || {
        let body = match found.usable.is_empty() {
            true => view! { <p class="notice info" role="status">{say("till-customer-none")}</p> }
                .into_any(),
            false => view! {
                <h2>{say("till-customer")}</h2>
                {rows(say("till-customer"), found.usable.iter().map(row).collect())}
            }
            .into_any(),
        };
        view! { {body} {scanning::next_code(station)} }.into_any()
    })
}
