//! The page of one order, from which it is shipped, cancelled or refunded.

use dibs_domain::{holder::Holder, id::OrderId, order::Status, refusal::Code};
use dibs_engine::{
    goods::{
        orders::{self, OrderDetails},
        payments::{self, Remedy},
        shipping,
    },
    shops::BranchManagerAuth,
};
use dibs_web::{BranchManagerSession, FormBody, Item, Problem, QueryParams, RequestContext};
use jiff::Timestamp;
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    card_payments, filters,
    shipping::{parcel, ship_form::Typed},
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
    /// The page to return to, if that is not the order's own.
    next: String,
    #[serde(flatten)]
    typed: Typed,
}

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<OrderId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, place.done.as_deref(), None, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<OrderId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    change(&cx, &auth, id, &posted).await
}

pub(super) async fn run_named(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    change(&cx, &auth, posted.id.ok_or(Code::Invalid)?, &posted).await
}

async fn change(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: OrderId,
    posted: &Posted,
) -> PageResult {
    let (command, input, once) =
        (posted.command.as_str(), posted.typed.input(), posted.typed.once.as_deref());
    let remedy = |remedy| payments::remedy(&cx.engine().payments, auth, id, remedy);
    let outcome = match command {
        "refund-retry" => remedy(Remedy::Retry).await.map(drop),
        "refund-by-hand" => remedy(Remedy::ByHand).await.map(drop),
        "order-refund" | "card-refund" | "disputed-refund" => {
            orders::refund(&cx.engine().goods, auth, id, None).await.map(drop)
        }
        "order-cancel" => orders::cancel(&cx.engine().goods, auth, id, None).await.map(drop),
        "shared-refund" => orders::refund(&cx.engine().goods, auth, id, None).await.map(drop),
        "order-ship" => orders::fulfil(&cx.engine().goods, auth, id, &input, once).await.map(drop),
        "order-retrack" => {
            shipping::correct_tracking(&cx.engine().goods, auth, id, &input, once).await.map(drop)
        }
        _ => Err(Code::Invalid.into()),
    };
    let next = links::local(&posted.next).map_or_else(|| path(auth, id), str::to_owned);
    let typed = matches!(command, "order-ship" | "order-retrack").then_some(&posted.typed);
    match outcome {
        Ok(()) => links::go(&links::with_query(&next, &[("done", command)])),
        Err(error) => page(cx, auth, id, None, typed, Some(&cx.problem(&error))).await,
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
    typed: Option<&Typed>,
    problem: Option<&Problem>,
) -> PageResult {
    let (placed, voided_at) = orders::inspect(&cx.engine().goods, auth, id).await?;
    let by_card = payments::of_order(&cx.engine().payments, &placed).await?;
    let (language, shop, order) = (cx.language, auth.shop(), &placed.order);
    let title = language.fill("orders-title", &[("number", order.code.short().into())]);
    let frame = Frame::staff(cx, auth, Section::Orders, title.clone()).with_notice(done);
    Ok(frame.refused(problem).render(|| {
        let status = order.status(cx.engine().now());
        let mut heading = Heading::new(title).back(filters::path(shop, "orders"), language.say("orders"));
        if status == Status::Unpaid || (order.awaits_pickup() && !placed.is_to_pack()) {
            let href = format!("{}/orders/{id}", Section::Till.path(shop.id));
            heading = heading.action(view! { <a class="button primary" href=href>{language.say("orders-to-till")}</a> });
        }
        let paid_with = by_card.iter().find(|it| it.state == payments::State::Paid);
        let command = match status {
            Status::Unpaid => Some("order-cancel"),
            Status::Paid if paid_with.is_some_and(payments::Payment::is_disputed) => Some("disputed-refund"),
            Status::Paid if paid_with.is_some() => Some("card-refund"),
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
            Some(fact(language.say("column-product"), product.title(), link(paths::product(shop.id, product.id)))),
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
                    {parcel::card(Form { language, problem }, auth, &placed, typed)}
                    {card_payments::view(language, &placed, &by_card, &path(auth, id))}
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
        let (key, how) = match placed.is_shipped() {
            true => ("shipping-shipped", placed.parcel.tracking.carrier.clone()),
            false => ("column-collected", Some(language.handed_over_at(it, shop))),
        };
        moments.push(moment(key, Some(it.time), vec![how, placed.fulfilled_by.clone()]));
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
