//! The page that finds a shop's orders, and cancels or refunds them.

use dibs_domain::{id::OrderId, order::Status};
use dibs_engine::{
    ManagerAuth, Paged,
    flows::orders::{self, Placed},
};
use dibs_web::{Fields, Params, Problem, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        form::Form,
        goods,
        links::{self, Place},
        parts,
    },
    merchant::{self, list::Query},
};

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
    id: OrderId,
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Params(Query { q }): Params<Query>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &auth, &q, &place, None).await
}

pub(super) async fn run(
    visit: Visit,
    Staff(auth): Staff,
    Fields(Posted { command, id }): Fields<Posted>,
) -> Outcome {
    let number = orders::get(visit.engine(), &auth, id).await?.order.code.spaced();
    let outcome = match &*command {
        "order-refund" => orders::refund(visit.engine(), &auth, id, None).await,
        _ => orders::cancel(visit.engine(), &auth, id, None).await,
    };
    match outcome {
        Ok(_) => {
            links::go(&links::with_query(visit.uri.path(), &[("q", &number), ("done", &command)]))
        }
        Err(error) => {
            page(&visit, &auth, &number, &Place::default(), Some(&visit.problem(&error))).await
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
    let found = match q.trim() {
        "" => orders::of_shop(visit.engine(), auth, place.page(50)?).await?,
        number => orders::by_code(visit.engine(), auth, number).await?,
    };
    let (language, frame) =
        (visit.language, merchant::frame(visit, "orders").await?.saying(place.done.as_deref()));
    Ok(frame.refused(problem).render(|| {
        view! {
            {merchant::shop_header(language, auth, "orders")}
            <h1>{language.say("orders")}</h1>
            {Form { language, problem }.alert()}
            {parts::search(language, "order-number", q)}
            {table(visit, found, q)}
        }
        .into_any()
    }))
}

pub fn table(visit: &Visit, found: Paged<Placed>, q: &str) -> AnyView {
    let language = visit.language;
    let row = |placed: Placed| {
        let Placed { order, shop, buyer, .. } = &placed;
        let command = match order.status(visit.engine().now()) {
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
            view! { <a href=super::path(placed.sale())>{format!("{} × {}", order.quantity, placed.offer().product.name)}</a> }.into_any(),
            buyer.clone().into_any(),
            shop.currency.exact(order.total).into_any(),
            view! { {goods::order_badge(visit, &placed)}<div class="hint">{payment}</div> }.into_any(),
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
    parts::listing(visit, "orders", &headings, found.map(row), &[("q", q)])
}
