//! A shopper's orders, and the page that they pay from or show at the till.

use dibs_domain::{id::OrderId, order::Status};
use dibs_engine::goods::orders::{self, OrderDetails};
use dibs_web::{PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::{
    codes::{keeping, steps::Step},
    delivery,
    receipt::CardPayments,
    wallet::{self, Tab},
};
use crate::{
    PageResult,
    kit::{
        form::Form,
        goods,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parcels, parts,
        rows::{Row, rows},
    },
};

pub(super) async fn list(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, page) = (cx.language, place.page(wallet::PAGE_LENGTH)?);
    let listed = orders::of_buyer(&cx.engine().goods, cx.shopper_id()?, page).await?;
    let title = language.say("shelf-orders");
    Ok(Frame::new(&cx, title.clone()).await?.render(|| {
        let list = match listed.items.is_empty() {
            true => parts::empty(
                language,
                "own-orders-empty",
                Some(("/flash-sales".into(), "see-drops")),
            ),
            false => rows(title, listed.items.iter().map(|placed| row(&cx, placed)).collect()),
        };
        view! {
            {wallet::header(language, Tab::Orders)}
            <div class="wallet">{list}{parts::more(&cx, listed.next, &[])}</div>
        }
        .into_any()
    }))
}

fn row(cx: &RequestContext, placed: &OrderDetails) -> Row {
    let (language, OrderDetails { order, shop, .. }) = (cx.language, placed);
    let note = match order.status(cx.engine().now()) {
        Status::Unpaid => Some(delivery::deadline(cx, placed)),
        _ => language.delivery_status(placed),
    };
    Row {
        href: format!("/orders/{}", order.id),
        icon: Some(Icon::Bag),
        title: name(placed),
        details: [language.shop_name(shop)].into_iter().chain(note).collect(),
        figure: Some(shop.currency.exact(order.total)),
        badge: Some(goods::order_badge(cx, placed)),
        ..Row::default()
    }
}

fn name(placed: &OrderDetails) -> String {
    format!("{} × {}", placed.order.quantity, placed.offer().product.title())
}

pub(super) async fn show(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, id, place.done.as_deref(), None).await
}

pub(super) async fn cancel(cx: RequestContext, PathParams(id): PathParams<OrderId>) -> PageResult {
    match orders::cancel_own(&cx.engine().goods, cx.shopper_id()?, id).await {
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
        (cx.language, orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?);
    let OrderDetails { order, shop, .. } = &placed;
    let (status, title) = (order.status(cx.engine().now()), language.say("column-order"));
    let link = placed.sale().checkout_url.as_deref().and_then(|url| order.checkout_link(url));
    let is_free = placed.awaits_only_address();
    let done = done.filter(|done| *done != "ordered" || (status == Status::Unpaid && !is_free));
    let by_card = CardPayments::load(cx, &placed).await?;
    let done = done.filter(|done| *done != "card-paid" || by_card.is_paid());
    let pay_by = order.pay_by(placed.sale(), cx.engine().now());
    let wait_ms = pay_by.as_millisecond() - cx.engine().now().as_millisecond();
    let lapses_in = (status == Status::Unpaid).then_some(wait_ms.max(0) / 1_000 + 1);
    let address_form = delivery::first_form(cx, &placed).await?;
    let frame = Frame::new(cx, title.clone()).await?.branded(shop).reloading(lapses_in);
    Ok(frame.with_notice(done).refused(problem).render(|| {
        let while_unpaid = || {
            let key = match (link.is_some() || by_card.can_pay, placed.sale().is_draw()) {
                (true, true) => "draw-pay-online-by",
                (true, false) => "pay-online-by",
                (false, true) => "draw-pay-at-till-by",
                (false, false) => "pay-at-till-by",
            };
            view! {
                <p class="notice warning">{language.zoned(key, language.time(pay_by, shop), shop)}</p>
                {link.clone().map(|link| view! { <a class="button primary big" href=link>{language.say("pay-now")}</a> })}
                {by_card.button(cx, &placed)}
            }
        };
        // An order that is to be shipped offers no way to pay until it has an address.
        let is_payable = status == Status::Unpaid && address_form.is_none();
        let ask_for_address = || {
            let text = match status {
                Status::Unpaid if is_free => language.zoned("giveaway-address-or-lose", language.time(pay_by, shop), shop),
                Status::Unpaid => language.zoned("address-then-pay-by", language.time(pay_by, shop), shop),
                _ => language.say("address-to-ship"),
            };
            view! { <p class="notice warning">{text}</p> }
        };
        let cancel = || {
            view! {
                <details class="fold">
                    <summary>{language.say("cancel-order")}</summary>
                    <form class="stack" method="post"><button class="button danger">{language.say("cancel-order-confirm")}</button></form>
                </details>
            }
        };
        let is_live = status == Status::Unpaid || order.awaits_pickup();
        let is_for_till = if placed.sale().delivery.is_pickup() { is_live } else { is_payable && link.is_none() && !by_card.can_pay };
        let offer_path = format!("/offers/{}", order.offer);
        // The offer's page shows this order too, and takes the code's steps.
        let keep = (is_live && keeping::is_guest(cx)).then(|| keeping::view(cx, &Step::Start, &offer_path));
        view! {
            <h1 class="unseen">{title}</h1>
            <a class="back" href="/orders">{Icon::Back.view()}<span>{language.say("shopper-all-orders")}</span></a>
            {Form { language, problem }.alert()}
            {is_payable.then(while_unpaid)}
            {address_form.is_some().then(ask_for_address)}
            {(status == Status::Expired).then(|| view! { <p class="notice info">{language.say(if placed.sale().is_giveaway(placed.offer()) { "giveaway-lapsed" } else if placed.sale().is_draw() { "draw-order-lapsed" } else { "order-lapsed" })}</p> })}
            <article class="coupon hero">
                <div class="offer-name goods">
                    {goods::picture(&placed.offer().product)}
                    <div>
                        <h2>{name(&placed)}</h2>
                        <p class="prices"><strong>{shop.currency.exact(order.total)}</strong>" "{goods::order_badge(cx, &placed)}</p>
                        {parcels::fee(language, &placed)}
                        {goods::collection(cx, &placed)}
                    </div>
                </div>
                <div class="stub pass">
                    {is_for_till.then(|| parts::qr_code(order.code.as_str(), language.say("order-qr")))}
                    <div><p class="hint">{language.say("order-number")}</p><p class="code">{order.code.spaced()}</p></div>
                </div>
            </article>
            {delivery::view(cx, &placed, address_form.as_ref())}
            {by_card.receipts(cx, &placed)}
            {keep}
            <ul class="facts">
                <li><a href=offer_path>{placed.sale().name.clone()}</a></li>
                <li>{language.all_times_in(shop)}</li>
            </ul>
            {(status == Status::Unpaid).then(cancel)}
        }
        .into_any()
    }))
}
