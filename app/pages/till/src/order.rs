//! The till's page for an order at pickup: what to hand over, and what to charge for it.

use axum::response::Response;
use dibs_domain::{
    id::OrderId,
    order::Status,
    reference::Reference,
    refusal::{Code, Reason},
};
use dibs_engine::{
    goods::orders::{self, OrderDetails, Press},
    shops::StaffAuth,
};
use dibs_web::{FormBody, Item, Problem, QueryParams};
use leptos::prelude::*;

use crate::{
    PageResult, charge,
    form::{Entered, ask_again, decide, post_fields, scan_another, verdict},
    kit::{
        form::{Form, hidden},
        goods, parts,
    },
    scanning,
    station::Station,
};

/// Shows the order after a hand-over, which redirects here with the key of its press.
pub async fn show(
    mut station: Station,
    Item(id): Item<OrderId>,
    QueryParams(mut entered): QueryParams<Entered>,
) -> PageResult {
    let placed = orders::get(&station.cx.engine().goods, &station.auth, id).await?;
    if let Err(error) = station.enter(&entered.branch) {
        entered.code = placed.order.code.spaced();
        return Ok(scanning::start(&station, &entered, Some(&station.cx.problem(&error))));
    }
    // This is the one refusal that the order's own state does not explain.
    let is_gone = entered.refused == "hold_expired" && placed.order.state == Status::Expired;
    let gone = || station.cx.problem(&Code::HoldExpired.because(Reason::UnitsGone).into());
    Ok(page(&station, &placed, &entered, is_gone.then(gone).as_ref()))
}

pub async fn hand_over(
    mut station: Station,
    Item(id): Item<OrderId>,
    FormBody(entered): FormBody<Entered>,
) -> PageResult {
    // A post with no key cannot be told from another till's, so it is never taken for a retry.
    let once = entered.once.clone().filter(|once| !once.is_empty());
    let once = once.unwrap_or_else(|| rand::random::<u128>().to_string());
    let outcome = async {
        station.enter(&entered.branch)?;
        let press = Press { reference: reference(&once)?, branch: station.branch };
        let goods = &station.cx.engine().goods;
        orders::hand_over(goods, &station.auth, id, press, entered.step != "collect").await
    };
    let (outcome, here) = (outcome.await, format!("/orders/{id}"));
    let Err(error) = outcome else {
        return Ok(station.go(&here, &[("once", once.as_str())]));
    };
    let problem = station.cx.problem(&error);
    let step = station.link(&here, &[("once", once.as_str())]);
    let entered = Entered { once: Some(once), ..entered };
    if problem.status.is_server_error() {
        return Ok(ask_again(&station, &problem, &entered, &step));
    }
    if entered.redirects && problem.field.is_none() {
        return Ok(station.go(&here, &[("refused", problem.code)]));
    }
    let placed = orders::get(&station.cx.engine().goods, &station.auth, id).await?;
    Ok(page(&station, &placed, &entered, Some(&problem)))
}

/// Returns the reference of the press that has the form's key `once`.
fn reference(once: &str) -> dibs_engine::Result<Reference> {
    Ok(Reference::parse(&format!("till:{once}"), "once")?)
}

/// Returns the tone and the message that tell the cashier what to do. The go-ahead is only for the
/// press that handed the order over, and only while the order stands.
fn advice(
    placed: &OrderDetails,
    status: Status,
    auth: &StaffAuth,
    entered: &Entered,
) -> Option<[&'static str; 2]> {
    let (order, is_shipping) = (&placed.order, placed.sale().delivery.is_shipping());
    let press = entered.once.as_deref().and_then(|once| reference(once).ok());
    let has_just_paid =
        order.payment.as_ref().is_some_and(|paid| Some(&paid.reference) == press.as_ref());
    let is_own = press.is_some_and(|press| order.was_fulfilled_by(&press, auth.actor().account()));
    match status {
        Status::Paid if is_shipping && has_just_paid => Some(["warning", "till-paid-to-ship"]),
        Status::Paid if is_shipping => Some(["bad", "till-shipping-only"]),
        Status::Unpaid if is_shipping && entered.refused.is_empty() => {
            Some(["warning", "till-unpaid-to-ship"])
        }
        Status::Paid if is_own => Some(["good", "till-paid"]),
        Status::Paid if order.awaits_pickup() => Some(["good", "till-paid-online"]),
        Status::Paid => Some(["bad", "till-paid-before"]),
        Status::Expired => Some(["warning", "till-order-late"]),
        Status::Cancelled | Status::Refunded => Some(["bad", "till-order-void"]),
        Status::Unpaid => (!entered.refused.is_empty()).then_some(["bad", "till-not-done"]),
    }
}

pub fn page(
    station: &Station,
    placed: &OrderDetails,
    entered: &Entered,
    problem: Option<&Problem>,
) -> Response {
    let (cx, OrderDetails { order, shop, .. }) = (&station.cx, placed);
    let (language, status) = (cx.language, order.status(cx.engine().now()));
    let is_unpaid = matches!(status, Status::Unpaid | Status::Expired);
    // Once an order is settled, its advice explains a conflict better than the refusal does.
    let form = Form { language, problem: problem.filter(|it| is_unpaid || it.code != "conflict") };
    let advice = advice(placed, status, &station.auth, entered).filter(|_| form.problem.is_none());
    let is_payable = is_unpaid && problem.is_none();
    let is_pickup = placed.sale().delivery.is_pickup();
    let (is_to_collect, collected) =
        (is_pickup && order.awaits_pickup(), order.fulfilment.as_ref().filter(|_| is_pickup));
    station.render(problem, || {
        let button = |step: &str, label: &str| {
            view! {
                <form id="decide" class="stack" method="post" action=format!("{}/orders/{}", station.path(), order.id)>
                    {hidden(&[("step", step)])}
                    {post_fields(station)}
                    {form.once(None)}
                    {decide(form, label)}
                </form>
            }
            .into_any()
        };
        let charge = || view! { {charge::amount(language, shop, order.total, None)}{button("pay", "till-pay")} };
        let facts = vec![
            ("column-order", Some(order.code.spaced())),
            ("column-buyer", placed.buyer.as_ref().map(|name| language.person(name))),
            ("column-paid", order.payment.as_ref().map(|paid| language.time(paid.time, shop))),
            ("column-collected", collected.map(|it| language.time(it.time, shop))),
            ("column-where", collected.map(|it| language.handed_over_at(it, shop))),
            ("column-by", placed.fulfilled_by.clone()),
        ];
        let is_open = is_payable || is_to_collect;
        let next = if is_open { scan_another(station) } else { scanning::next_code(station) };
        view! {
            {form.alert()}
            {advice.map(|[tone, key]| verdict(language, tone, key))}
            <section class="card stack">
                {goods::order_summary(cx, placed)}
                {is_payable.then(charge)}
                {is_to_collect.then(|| button("collect", "till-collect"))}
                {parts::pairs(language, facts)}
            </section>
            {next}
        }
        .into_any()
    })
}
