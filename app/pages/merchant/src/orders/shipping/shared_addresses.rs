//! The page of a sale's orders that share a delivery address, from which they are cancelled or refunded.

use dibs_domain::{id::SaleId, order::Status, sale::Sale};
use dibs_engine::{
    Result,
    goods::{
        orders::OrderDetails,
        sales,
        shipping::{self, MAX_FLAGGED},
    },
    shops::ManagerAuth,
};
use dibs_web::{Item, Language, ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{goods, heading::Heading, links::PageQuery, parcels, parts},
    layout,
    orders::filters,
    paths,
};

/// Counts a sale's flagged orders, for [`notice`].
pub async fn count(cx: &RequestContext, auth: &ManagerAuth, sale: &Sale) -> Result<u32> {
    match sale.delivery.is_shipping() {
        true => shipping::count_flagged(&cx.engine().goods, auth, sale.id).await,
        false => Ok(0),
    }
}

/// Renders the warning on a sale's page that leads here, if any of its orders are `flagged`.
pub fn notice(language: Language, sale: &Sale, flagged: u32) -> AnyView {
    if flagged == 0 {
        return ().into_any();
    }
    let text =
        language.fill("shared-addresses-count", &[("count", language.count(flagged).into())]);
    let href = paths::shared_addresses(sale);
    view! { <p class="notice warning">{text}" "<a href=href>{language.say("shared-addresses-review")}</a></p> }
        .into_any()
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, sale) = (cx.language, sales::get(&cx.engine().goods, &auth, id).await?.sale);
    let groups = shipping::flagged(&cx.engine().goods, &auth, id).await?;
    let frame = layout::frame(&cx, &auth, Section::Offers, "shared-addresses");
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        let heading = Heading::new(language.say("shared-addresses"))
            .back(paths::sale(&sale), sale.name.clone())
            .lead(language.say("shared-addresses-lead"));
        let is_cut = groups.iter().map(Vec::len).sum::<usize>() == MAX_FLAGGED as usize;
        let body = match groups.is_empty() {
            true => parts::empty(language, "shared-addresses-empty", None),
            false => Vec::from_iter(groups.iter().map(|it| group(&cx, it))).into_any(),
        };
        view! {
            {heading.view()}
            {body}
            {is_cut.then(|| parts::cut_off(language, "shared-addresses-cut", MAX_FLAGGED))}
        }
        .into_any()
    }))
}

fn group(cx: &RequestContext, all: &[OrderDetails]) -> AnyView {
    let street = all.iter().find_map(|it| it.parcel.address.as_ref()?.lines.first().cloned());
    let values = [("count", all.len().into()), ("street", street.unwrap_or_default().into())];
    let title = cx.language.fill("shared-addresses-group", &values);
    let items = Vec::from_iter(all.iter().map(|it| item(cx, it)));
    view! { <section><h2>{title}</h2><ul class="parcels">{items}</ul></section> }.into_any()
}

fn item(cx: &RequestContext, placed: &OrderDetails) -> AnyView {
    let (language, OrderDetails { order, shop, parcel, .. }) = (cx.language, placed);
    let path = format!("{}/{}", filters::path(shop, "orders"), order.id);
    // The words of `shared-refund` hold however the order was paid.
    let command = if order.state == Status::Paid { "shared-refund" } else { "order-cancel" };
    let next = paths::shared_addresses(placed.sale());
    let fields = [("command", command), ("next", next.as_str())];
    let button = parts::confirmed(language, command, path.clone(), &fields);
    view! {
        <li class="card">
            <div>
                <h3>{format!("{} × {}", order.quantity, placed.offer().product.title())}</h3>
                <p class="hint">{language.buyer(placed)}</p>
                <p><a href=path>{order.code.spaced()}</a>" "{goods::order_badge(cx, placed)}</p>
                {goods::collection(cx, placed)}
            </div>
            <div>{parcel.address.as_ref().map(|it| parcels::address(language, it))}</div>
            <div>{button}</div>
        </li>
    }
    .into_any()
}
