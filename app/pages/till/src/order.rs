//! The till's page for an order at pickup: what to hand over, and what to charge for it.

use dibs_domain::{
    id::OrderId,
    order::{Order, Status},
    reference::Reference,
};
use dibs_engine::{
    checkout::till,
    goods::orders::{self, OrderDetails, Press},
    shops::StaffAuth,
};
use dibs_web::{FormBody, Item, Problem, QueryParams, RequestContext, StaffSession};
use leptos::prelude::*;

use super::{
    form::{Posted, ask_again, decide, scan_form},
    layout, paths,
};
use crate::{
    PageResult,
    kit::{
        form::{Form, hidden},
        goods, links, parts,
    },
};

/// Shows the order after a hand-over, which redirects here with the key of its press.
pub(super) async fn show(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<OrderId>,
    QueryParams(posted): QueryParams<Posted>,
) -> PageResult {
    page(&cx, &auth, &orders::get(&cx.engine().goods, &auth, id).await?, &posted, None).await
}

pub(super) async fn hand_over(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<OrderId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    // A post with no key cannot be told from another till's, so it is never taken for a retry.
    let once = posted.once.clone().filter(|once| !once.is_empty());
    let once = once.unwrap_or_else(|| rand::random::<u128>().to_string());
    let outcome = async {
        let press =
            Press { reference: reference(&once)?, branch: till::branch(&auth, &posted.branch)? };
        orders::hand_over(&cx.engine().goods, &auth, id, press, posted.step != "collect").await
    };
    let Err(error) = outcome.await else {
        let query = [("once", &*once), ("branch", &posted.branch)];
        return links::go(&links::with_query(cx.uri.path(), &query));
    };
    let (problem, posted) = (cx.problem(&error), Posted { once: Some(once), ..posted });
    if problem.status.is_server_error() {
        return Ok(ask_again(&cx, &problem, &posted));
    }
    page(&cx, &auth, &orders::get(&cx.engine().goods, &auth, id).await?, &posted, Some(&problem))
        .await
}

/// Returns the reference of the press that has the form's key `once`.
fn reference(once: &str) -> dibs_engine::Result<Reference> {
    Ok(Reference::parse(&format!("till:{once}"), "once")?)
}

/// Returns the tone and the message that tell the cashier what to do. The go-ahead is only for the
/// press that handed the order over, and only while the order stands.
fn verdict(
    order: &Order,
    status: Status,
    auth: &StaffAuth,
    posted: &Posted,
) -> Option<[&'static str; 2]> {
    let press = posted.once.as_deref().and_then(|once| reference(once).ok());
    let is_own = press.is_some_and(|press| order.was_fulfilled_by(&press, auth.actor().account()));
    match status {
        Status::Paid if is_own => Some(["good", "till-paid"]),
        Status::Paid if order.awaits_pickup() => Some(["good", "till-paid-online"]),
        Status::Paid => Some(["bad", "till-paid-before"]),
        Status::Expired => Some(["warning", "till-order-late"]),
        Status::Cancelled | Status::Refunded => Some(["bad", "till-order-void"]),
        Status::Unpaid => None,
    }
}

pub(super) async fn page(
    cx: &RequestContext,
    auth: &StaffAuth,
    placed: &OrderDetails,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, OrderDetails { order, shop, .. }) = (cx.language, placed);
    let status = order.status(cx.engine().now());
    let is_unpaid = matches!(status, Status::Unpaid | Status::Expired);
    // Once an order is settled, its verdict explains a conflict better than the refusal does.
    let form = Form { language, problem: problem.filter(|it| is_unpaid || it.code != "conflict") };
    let verdict = verdict(order, status, auth, posted).filter(|_| form.problem.is_none());
    let is_payable = is_unpaid && problem.is_none();
    Ok(layout::frame(cx, auth).refused(problem).render(|| {
        let notice = |[tone, key]: [&str; 2]| {
            view! { <p class=format!("notice {tone}") role=if tone == "bad" { "alert" } else { "status" }>{language.say(key)}</p> }
        };
        let button = |step: &str, label: &str| {
            view! {
                <form id="decide" class="stack" method="post" action=format!("{}/orders/{}", paths::till(auth), order.id)>
                    {hidden(&[("step", step), ("branch", &posted.branch)])}
                    {form.once(None)}
                    {decide(form, label)}
                </form>
            }
            .into_any()
        };
        let charge = || {
            view! {
                <p class="charge"><span>{language.say("till-charge")}</span><strong>{shop.currency.exact(order.total)}</strong></p>
                {button("pay", "till-pay")}
            }
        };
        let facts = vec![
            ("column-buyer", placed.buyer.clone()),
            ("column-paid", order.payment.as_ref().map(|paid| language.time(paid.time, shop))),
            ("column-collected", order.fulfilment.as_ref().map(|it| language.time(it.time, shop))),
            ("column-where", order.fulfilment.as_ref().map(|it| language.handed_over_at(it, shop))),
            ("column-by", placed.fulfilled_by.clone()),
        ];
        let next = Posted { branch: posted.branch.clone(), ..Posted::default() };
        view! {
            {layout::header(cx, auth)}
            {form.alert()}
            {verdict.map(notice)}
            <section class="card stack">
                {goods::order_summary(cx, placed)}
                {parts::pairs(language, facts)}
                {is_payable.then(charge)}
                {order.awaits_pickup().then(|| button("collect", "till-collect"))}
            </section>
            {if is_payable || order.awaits_pickup() {
                view! { <a class="button" href=paths::next_customer(auth, posted.branch.parse().ok())>{language.say("till-another")}</a> }.into_any()
            } else {
                scan_form(Form { problem: None, ..form }, auth, &next)
            }}
        }
        .into_any()
    }))
}
