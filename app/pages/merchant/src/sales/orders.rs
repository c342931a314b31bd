//! The page that finds a shop's orders, and cancels or refunds them.

use dibs_domain::{id::OrderId, order::Status};
use dibs_engine::{
    Paged,
    goods::orders::{self, OrderDetails},
    shops::ManagerAuth,
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        goods,
        links::{self, PageQuery, SearchQuery},
        parts,
    },
    layout, paths,
};

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
    id: OrderId,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(SearchQuery { q }): QueryParams<SearchQuery>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &q, &place, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(Posted { command, id }): FormBody<Posted>,
) -> PageResult {
    let number = orders::get(&cx.engine().goods, &auth, id).await?.order.code.spaced();
    let outcome = match &*command {
        "order-refund" => orders::refund(&cx.engine().goods, &auth, id, None).await,
        _ => orders::cancel(&cx.engine().goods, &auth, id, None).await,
    };
    match outcome {
        Ok(_) => {
            links::go(&links::with_query(cx.uri.path(), &[("q", &number), ("done", &command)]))
        }
        Err(error) => {
            page(&cx, &auth, &number, &PageQuery::default(), Some(&cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    q: &str,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let found = match q.trim() {
        "" => orders::of_shop(&cx.engine().goods, auth, place.page(50)?).await?,
        number => orders::by_code(&cx.engine().goods, auth, number).await?,
    };
    let (language, frame) = (
        cx.language,
        layout::frame(cx, auth, Section::Orders, "orders").with_notice(place.done.as_deref()),
    );
    Ok(frame.refused(problem).render(|| {
        view! {
            <h1>{language.say("orders")}</h1>
            {Form { language, problem }.alert()}
            {parts::search(language, "order-number", q)}
            {table(cx, found, q)}
        }
        .into_any()
    }))
}

pub fn table(cx: &RequestContext, found: Paged<OrderDetails>, q: &str) -> AnyView {
    let language = cx.language;
    let row = |placed: OrderDetails| {
        let OrderDetails { order, shop, buyer, .. } = &placed;
        let command = match order.status(cx.engine().now()) {
            Status::Unpaid => Some("order-cancel"),
            Status::Paid => Some("order-refund"),
            _ => None,
        };
        let payment = order.payment.as_ref().map(|paid| {
            let online = || format!("{} · {}", language.say("online"), paid.reference.as_str());
            placed.cashier.clone().unwrap_or_else(online)
        });
        let action = format!("{}/orders", links::shop(shop.id));
        vec![
            view! { <span class="code">{order.code.spaced()}</span><div class="hint">{language.time(order.created_at, shop)}</div> }.into_any(),
            view! { <a href=paths::sale(placed.sale())>{format!("{} × {}", order.quantity, placed.offer().product.name)}</a> }.into_any(),
            buyer.clone().into_any(),
            shop.currency.exact(order.total).into_any(),
            view! { {goods::order_badge(cx, &placed)}<div class="hint">{payment}</div>{goods::collection(cx, &placed)} }.into_any(),
            command.map(|name| parts::confirmed(language, name, action, &[("command", name), ("id", &order.id.to_string())])).into_any(),
        ]
    };
    let headings = [
        "column-order",
        "column-product",
        "column-buyer",
        "column-total",
        "column-status",
        "column-action",
    ];
    parts::listing(cx, "orders", &headings, found.map(row), &[("q", q)])
}
