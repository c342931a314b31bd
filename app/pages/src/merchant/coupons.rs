//! The page that finds a shop's coupons by code or customer, shows their history, and revokes them.

use dibs_domain::{coupon::Status, holder::Holder, id::CouponId, shop::Shop, text};
use dibs_engine::{
    ManagerAuth, Paged,
    flows::{
        coupons::{self, Search},
        history::{self, History},
        publishing::Held,
    },
};
use dibs_web::{Fields, Params, Problem, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::Query;
use crate::{
    Outcome,
    kit::{
        form::Form,
        links::{self, Place},
        parts,
    },
};

#[derive(Deserialize)]
pub(super) struct Posted {
    id: CouponId,
    q: String,
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Params(Query { q }): Params<Query>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &auth, &q, &place, None).await
}

pub(super) async fn revoke(
    visit: Visit,
    Staff(auth): Staff,
    Fields(Posted { id, q }): Fields<Posted>,
) -> Outcome {
    match coupons::revoke(visit.engine(), &auth, id, None).await {
        Ok(_) => links::go(&links::with_query(visit.uri.path(), &[("q", &q), ("done", "revoked")])),
        Err(error) => {
            page(&visit, &auth, &q, &Place::default(), Some(&visit.problem(&error))).await
        }
    }
}

async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    q: &str,
    place: &Place,
    problem: Option<&Problem>,
) -> Outcome {
    let (engine, language, page) = (visit.engine(), visit.language, place.page(50)?);
    let History { coupons: found, moments, orders } = match text::filled(q) {
        Some(typed) => Box::pin(history::find(engine, auth, typed, page)).await?,
        None => History {
            coupons: coupons::find(engine, auth, &Search::default(), page).await?,
            moments: Vec::new(),
            orders: Vec::new(),
        },
    };
    let frame = super::frame(visit, "coupons").await?.saying(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let orders = (!orders.is_empty()).then(|| super::sales::orders::table(visit, Paged { items: orders, next: None }, ""));
        view! {
            {super::shop_header(language, auth, "coupons")}
            <h1>{language.say("coupons")}</h1>
            {Form { language, problem }.alert()}
            {parts::search(language, "coupons-search", q)}
            {table(visit, auth.shop(), "coupons", found, q)}
            {super::history::view(language, auth.shop(), moments)}
            {orders.map(|table| view! { <section><h2>{language.say("orders")}</h2>{table}</section> })}
        }
        .into_any()
    }))
}

/// Renders a table of coupons. `name` is the table's message key, and `q` is the search that found
/// them.
pub(super) fn table(
    visit: &Visit,
    shop: &Shop,
    name: &str,
    found: Paged<Held>,
    q: &str,
) -> AnyView {
    let (language, now) = (visit.language, visit.engine().now());
    let row = |Held { coupon, username }: Held| {
        let holder = match &coupon.holder {
            Some(Holder::Email(text) | Holder::Phone(text) | Holder::Customer(text)) => {
                Some(text.clone())
            }
            Some(Holder::Account(_)) | None => username,
        };
        let revoke = || {
            let back_to = if q.is_empty() { coupon.code.spaced() } else { q.to_owned() };
            let fields = [("id", &*coupon.id.to_string()), ("q", &back_to)];
            parts::confirmed(
                language,
                "revoke",
                format!("{}/coupons", links::shop(shop.id)),
                &fields,
            )
        };
        vec![
            holder.map(|name| view! { <a href=links::look_up(shop.id, &name)>{name.clone()}</a> }).into_any(),
            view! { <a class="code" href=links::look_up(shop.id, &coupon.code.spaced())>{coupon.code.spaced()}</a> }.into_any(),
            parts::status_badge(language, coupon.status(now)),
            language.time(coupon.issued_at, shop).into_any(),
            (coupon.status(now) == Status::Unused).then(revoke).into_any(),
        ]
    };
    let headings =
        ["column-holder", "column-code", "column-status", "column-issued", "column-action"];
    parts::listing(visit, name, &headings, found.map(row), &[("q", q)])
}
