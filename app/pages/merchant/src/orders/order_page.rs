//! The page of one order, from which it is cancelled or refunded.

use dibs_domain::{holder::Holder, id::OrderId, order::Status, refusal::Code};
use dibs_engine::{
    goods::orders::{self, OrderDetails},
    shops::BranchManagerAuth,
};
use dibs_web::{BranchManagerSession, FormBody, Item, Problem, QueryParams, RequestContext};
use jiff::Timestamp;
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    filters,
    timeline::{self, Moment, fact},
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        goods,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    /// The order, in a post to the list.
    id: Option<OrderId>,
}

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<OrderId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, place.done.as_deref(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<OrderId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    change(&cx, &auth, id, &posted.command).await
}

pub(super) async fn run_named(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    change(&cx, &auth, posted.id.ok_or(Code::Invalid)?, &posted.command).await
}

async fn change(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: OrderId,
    command: &str,
) -> PageResult {
    let outcome = match command {
        "order-refund" => orders::refund(&cx.engine().goods, auth, id, None).await.map(drop),
        "order-cancel" => orders::cancel(&cx.engine().goods, auth, id, None).await.map(drop),
        _ => Err(Code::Invalid.into()),
    };
    match outcome {
        Ok(()) => links::go(&links::with_query(&path(auth, id), &[("done", command)])),
        Err(error) => page(cx, auth, id, None, Some(&cx.problem(&error))).await,
    }
}

fn path(auth: &BranchManagerAuth, id: OrderId) -> String {
    format!("{}/{id}", filters::path(auth.shop(), "orders"))
}

async fn page(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: OrderId,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (placed, voided_at) = orders::inspect(&cx.engine().goods, auth, id).await?;
    let (language, shop, order) = (cx.language, auth.shop(), &placed.order);
    let title = language.fill("orders-title", &[("number", order.code.short().into())]);
    let frame = Frame::staff(cx, auth, Section::Orders, title.clone()).with_notice(done);
    Ok(frame.refused(problem).render(|| {
        let status = order.status(cx.engine().now());
        let mut heading = Heading::new(title).back(filters::path(shop, "orders"), language.say("orders"));
        if status == Status::Unpaid || order.awaits_pickup() {
            let href = format!("{}/orders/{id}", Section::Till.path(shop.id));
            heading = heading.action(view! { <a class="button primary" href=href>{language.say("orders-to-till")}</a> });
        }
        let command = match status {
            Status::Unpaid => Some("order-cancel"),
            Status::Paid => Some("order-refund"),
            _ => None,
        };
        let link = |href: String| auth.manages_shop().then_some(href);
        let product = &placed.offer().product;
        let facts = vec![
            Some(fact(language.say("order-number"), order.code.spaced(), None)),
            language.buyer(&placed).map(|name| {
                let href = link(paths::customer(shop.id, &Holder::Account(order.buyer)));
                fact(language.say("orders-customer"), name, href)
            }),
            Some(fact(language.say("orders-offer"), placed.sale().name.clone(), link(paths::sale(placed.sale())))),
            Some(fact(language.say("column-product"), product.name.clone(), link(paths::product(shop.id, product.id)))),
            Some(fact(language.say("orders-each"), shop.currency.exact(placed.offer().price), None)),
            (status == Status::Unpaid).then(|| fact(language.say("orders-pay-by"), language.time(order.pay_by(placed.sale(), cx.engine().now()), shop), None)),
        ];
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            <div class="split">
                <div class="stack">
                    <section class="card stack">
                        {goods::order_summary(cx, &placed)}
                        {command.map(|name| parts::confirmed(language, name, path(auth, id), &[("command", name)]))}
                    </section>
                    {timeline::view(language, shop, moments(cx, &placed, voided_at))}
                </div>
                <dl class="card pairs orders-facts">{facts}</dl>
            </div>
        }
        .into_any()
    }))
}

fn moments(
    cx: &RequestContext,
    placed: &OrderDetails,
    voided_at: Option<Timestamp>,
) -> Vec<Moment> {
    let (language, OrderDetails { order, shop, .. }) = (cx.language, placed);
    let moment = |key: &str, time: Option<Timestamp>, details: Vec<Option<String>>| Moment {
        what: language.say(key),
        time,
        details: details.into_iter().flatten().collect(),
    };
    let mut moments =
        vec![moment("orders-placed", Some(order.created_at), vec![language.buyer(placed)])];
    if let Some(paid) = &order.payment {
        let reference = paid.reference.as_str();
        let how = match reference.starts_with("till:") {
            true => language.say("till"),
            false => format!("{} · {reference}", language.say("online")),
        };
        moments.push(moment(
            "order-paid",
            Some(paid.time),
            vec![Some(how), placed.cashier.clone()],
        ));
    }
    if let Some(it) = &order.fulfilment {
        let details = vec![Some(language.handed_over_at(it, shop)), placed.fulfilled_by.clone()];
        moments.push(moment("column-collected", Some(it.time), details));
    }
    moments.extend(match order.status(cx.engine().now()) {
        Status::Expired => Some(moment("order-expired", Some(order.expires_at), Vec::new())),
        Status::Cancelled => Some(moment("order-cancelled", voided_at, Vec::new())),
        Status::Refunded => {
            Some(moment("order-refunded", voided_at, vec![Some(shop.currency.exact(order.total))]))
        }
        Status::Unpaid | Status::Paid => None,
    });
    moments
}
