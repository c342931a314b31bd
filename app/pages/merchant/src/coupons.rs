//! The page that finds a shop's coupons by code or customer, shows their history, and revokes them.

use dibs_domain::{coupon::Status, holder::Holder, id::CouponId, shop::Shop, text};
use dibs_engine::{
    Paged,
    coupons::{self, Held, Search},
    reports::history::{self, History},
    shops::ManagerAuth,
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::Query;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

#[derive(Deserialize)]
pub(super) struct Posted {
    id: CouponId,
    q: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Query { q }): QueryParams<Query>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &q, &place, None).await
}

pub(super) async fn revoke(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(Posted { id, q }): FormBody<Posted>,
) -> PageResult {
    match coupons::revoke(&cx.engine().coupons, &auth, id, None).await {
        Ok(_) => links::go(&links::with_query(cx.uri.path(), &[("q", &q), ("done", "revoked")])),
        Err(error) => page(&cx, &auth, &q, &PageQuery::default(), Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    q: &str,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (engine, language, page) = (cx.engine(), cx.language, place.page(50)?);
    let History { coupons: found, moments, is_cut, orders } = match text::filled(q) {
        Some(typed) => history::find(&engine.reports, auth, typed, page, place.second(50)?).await?,
        None => History {
            coupons: coupons::find(&engine.coupons, auth, &Search::default(), page).await?,
            moments: Vec::new(),
            is_cut: false,
            orders: Paged { items: Vec::new(), next: None },
        },
    };
    let frame =
        layout::frame(cx, auth, Section::Customers, "coupons").with_notice(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let more_orders = parts::more_of_second(cx, orders.next, &[("q", q)]);
        let orders = (!orders.items.is_empty()).then(|| crate::kit::rows::rows(language.say("orders"), orders.items.iter().map(|it| crate::orders::row(cx, auth.shop(), it)).collect()));
        view! {
            <h1>{language.say("coupons")}</h1>
            {Form { language, problem }.alert()}
            {parts::search(language, "coupons-search", q)}
            {table(cx, auth.shop(), "coupons", found, q)}
            {super::history::view(language, auth.shop(), moments)}
            {is_cut.then(|| parts::cut_off(language, "history-cut", history::MAX_MOMENTS))}
            {orders.map(|table| view! { <section><h2>{language.say("orders")}</h2>{table}{more_orders}</section> })}
        }
        .into_any()
    }))
}

/// Renders a table of coupons. `name` is the table's message key, and `q` is the search that found
/// them.
pub(super) fn table(
    cx: &RequestContext,
    shop: &Shop,
    name: &str,
    found: Paged<Held>,
    q: &str,
) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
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
    parts::listing(cx, name, &headings, found.map(row), &[("q", q)])
}
