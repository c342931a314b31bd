//! The till's page for an order at pickup: what to hand over, and what to charge for it.

use dibs_domain::{id::OrderId, order::Status};
use dibs_engine::{
    goods::orders::{self, OrderDetails},
    shops::StaffAuth,
};
use dibs_web::{FormBody, Item, Problem, RequestContext, StaffSession};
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

/// Shows the order after a payment or a hand-over, which both redirect here.
pub(super) async fn show(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<OrderId>,
) -> PageResult {
    let placed = orders::get(&cx.engine().goods, &auth, id).await?;
    page(&cx, &auth, &placed, &Posted { step: "paid".into(), ..Posted::default() }, None).await
}

pub(super) async fn pay(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    Item(id): Item<OrderId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let payment = format!("till:{}", posted.once.as_deref().unwrap_or_default());
    let outcome = match &*posted.step {
        "collect" => orders::collect(&cx.engine().goods, &auth, id).await,
        _ => orders::pay(&cx.engine().goods, &auth, id, &payment, None).await,
    };
    let Err(error) = outcome else {
        return links::go(cx.uri.path());
    };
    let problem = cx.problem(&error);
    match orders::get(&cx.engine().goods, &auth, id).await {
        Ok(placed) if !problem.status.is_server_error() => {
            page(&cx, &auth, &placed, &posted, Some(&problem)).await
        }
        _ if problem.status.is_server_error() => Ok(ask_again(&cx, &problem, &posted)),
        _ => Err(error.into()),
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
    let (form, status) = (Form { language, problem }, order.status(cx.engine().now()));
    let notice = match status {
        Status::Paid if order.awaits_pickup() => Some(("good", "till-paid-online")),
        Status::Paid if posted.step == "paid" => Some(("good", "till-paid")),
        Status::Paid => Some(("info", "till-paid-before")),
        Status::Expired => Some(("warning", "till-order-late")),
        Status::Cancelled | Status::Refunded => Some(("bad", "till-order-void")),
        Status::Unpaid => None,
    };
    Ok(layout::frame(cx).await?.refused(problem).render(|| {
        let charge = || {
            view! {
                <p class="charge"><span>{language.say("till-charge")}</span><strong>{shop.currency.exact(order.total)}</strong></p>
                <form id="decide" class="stack" method="post" action=format!("{}/orders/{}", paths::till(auth), order.id)>
                    {form.once(None)}
                    {decide(form, "till-pay")}
                </form>
            }
        };
        let hand_over = || {
            view! {
                <form class="stack" method="post" action=format!("{}/orders/{}", paths::till(auth), order.id)>
                    {hidden(&[("step", "collect")])}
                    <button class="button primary big">{language.say("till-collect")}</button>
                </form>
            }
        };
        let facts = [
            ("column-buyer", placed.buyer.clone()),
            ("column-paid", order.payment.as_ref().map(|paid| language.time(paid.time, shop))),
            ("column-by", order.payment.as_ref().map(|_| placed.cashier.clone().unwrap_or_else(|| language.say("online")))),
            ("column-collected", order.collected_at.map(|time| language.time(time, shop))),
        ];
        let is_payable = matches!(status, Status::Unpaid | Status::Expired) && problem.is_none();
        view! {
            {layout::header(cx, auth)}
            {form.alert()}
            {notice.filter(|_| problem.is_none()).map(|(tone, key)| view! { <p class=format!("notice {tone}") role="status">{language.say(key)}</p> })}
            <section class="card stack">
                {goods::order_summary(cx, placed)}
                {parts::pairs(language, facts.into())}
                {is_payable.then(charge)}
                {order.awaits_pickup().then(hand_over)}
            </section>
            {if is_payable {
                view! { <a class="button" href=paths::till(auth)>{language.say("till-another")}</a> }.into_any()
            } else {
                scan_form(Form { problem: None, ..form }, auth, posted)
            }}
        }
        .into_any()
    }))
}
