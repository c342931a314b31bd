//! A shopper's orders, and the page that they pay from or show at the till.

use dibs_domain::{id::OrderId, order::Status};
use dibs_engine::goods::orders::{self, OrderDetails};
use dibs_web::{PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    kit::{
        form::Form,
        goods,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

pub(super) async fn list(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, listed) = (
        cx.language,
        orders::of_buyer(&cx.engine().goods, cx.account_id()?, place.page(20)?).await?,
    );
    Ok(Frame::new(&cx, language.say("shelf-orders")).await?.render(|| {
        let item = |placed: &OrderDetails| {
            view! { <li><a class="card tile" href=format!("/orders/{}", placed.order.id)>{goods::order_summary(&cx, placed)}</a></li> }
        };
        view! {
            {super::wallet::header(language, "orders")}
            {listed.items.is_empty().then(|| parts::empty(language, "own-orders-empty", Some(("/flash-sales".into(), "see-drops"))))}
            <ul class="cards">{listed.items.iter().map(item).collect_view()}</ul>
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) async fn show(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, id, place.done.as_deref(), None).await
}

pub(super) async fn cancel(cx: RequestContext, PathParams(id): PathParams<OrderId>) -> PageResult {
    match orders::cancel_own(&cx.engine().goods, cx.account_id()?, id).await {
        Ok(_) => links::go(&format!("{}?done=order-cancel", cx.uri.path())),
        Err(error) => page(&cx, id, None, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    id: OrderId,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, placed) =
        (cx.language, orders::own(&cx.engine().goods, cx.account_id()?, id).await?);
    let OrderDetails { order, shop, .. } = &placed;
    let (status, title) = (order.status(cx.engine().now()), language.say("column-order"));
    let link = placed.sale().checkout_url.as_deref().and_then(|url| order.checkout_link(url));
    let done = done.filter(|done| *done != "ordered" || status == Status::Unpaid);
    Ok(Frame::new(cx, title.clone()).await?.with_notice(done).refused(problem).render(|| {
        let while_unpaid = || {
            let key = if link.is_some() { "pay-online-by" } else { "pay-at-till-by" };
            view! {
                <p class="notice warning">{language.fill(key, &[("time", language.time(order.expires_at, shop).into())])}</p>
                {link.clone().map(|link| view! { <a class="button primary big" href=link>{language.say("pay-now")}</a> })}
            }
        };
        let cancel = || {
            view! {
                <details class="card">
                    <summary>{language.say("cancel-order")}</summary>
                    <form method="post"><button class="button danger">{language.say("cancel-order-confirm")}</button></form>
                </details>
            }
        };
        let class = if status == Status::Unpaid || order.awaits_pickup() { "coupon hero" } else { "coupon hero spent" };
        view! {
            <h1 class="unseen">{title}</h1>
            {Form { language, problem }.alert()}
            {(status == Status::Unpaid).then(while_unpaid)}
            {(status == Status::Expired).then(|| view! { <p class="notice info">{language.say(if placed.sale().is_draw() { "draw-order-lapsed" } else { "order-lapsed" })}</p> })}
            <article class=class>
                <div class="offer-name">{goods::order_summary(cx, &placed)}</div>
                <div class="stub pass">
                    {parts::qr_code(order.code.as_str(), language.say("order-qr"))}
                    <div><p class="hint">{language.say("order-number")}</p><p class="code">{order.code.spaced()}</p></div>
                </div>
            </article>
            <ul class="facts">
                <li><a href=format!("/offers/{}", order.offer)>{placed.sale().name.clone()}</a></li>
                <li>{language.zone_note(shop)}</li>
            </ul>
            {(status == Status::Unpaid).then(cancel)}
        }
        .into_any()
    }))
}
