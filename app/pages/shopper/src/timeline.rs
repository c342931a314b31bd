//! The timeline of running and upcoming sales, in the order that they open.

use std::sync::Arc;

use dibs_domain::{claim::Stock, id::ClaimableId, sale::Offer};
use dibs_engine::goods::sales::{self, SaleView};
use dibs_web::{QueryParams, RequestContext, claimable_path, sizes_path};
use leptos::prelude::*;

use crate::{
    PageResult,
    kit::{goods, layout::Frame, links::PageQuery, parts},
    product_parts,
};

/// The timeline shows this many products of each sale. The sale's own page has the rest.
const OFFERS_SHOWN: usize = 6;

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, listed) =
        (cx.language, sales::listed(&cx.engine().goods, None, place.page(60)?).await?);
    Ok(Frame::new(&cx, language.say("flash-sales")).await?.public().wide().render(|| {
        view! {
            <h1>{language.say("flash-sales")}</h1>
            {listed.items.is_empty().then(|| parts::empty(language, "timeline-empty", None))}
            {stops(&cx, &listed.items)}
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) fn stops(cx: &RequestContext, sales: &[Arc<SaleView>]) -> AnyView {
    let language = cx.language;
    let stop = |view: &Arc<SaleView>| {
        let SaleView { sale, shop, .. } = &**view;
        let path = format!("/flash-sales/{}", sale.id);
        let opens = (sale.opens_at > cx.engine().now())
            .then(|| language.opens(sale.opens_at, shop, sale.is_draw()));
        let closes = match sale.is_draw() {
            true => language.draw_closes(sale.closes_at, shop),
            false => language.closes(sale.closes_at, shop),
        };
        let facts =
            Vec::from_iter([Some(shop.name.clone()), opens, Some(closes)].into_iter().flatten());
        view! {
            <li>
                <div>
                    <p><a href=path>{sale.name.clone()}</a>" "{goods::sale_badge(cx, sale)}</p>
                    <p class="hint">{facts.join(" · ")}</p>
                </div>
                {first_offers(cx, view)}
            </li>
        }
    };
    view! { <ol class="sale-list">{sales.iter().map(stop).collect_view()}</ol> }.into_any()
}

/// Renders a sale's first few products, and a link to the rest.
pub(super) fn first_offers(cx: &RequestContext, view: &SaleView) -> AnyView {
    let more = view.sale.products().len().saturating_sub(OFFERS_SHOWN);
    let link = (more > 0).then(|| {
        let text = cx.language.fill("more-offers", &[("count", more.into())]);
        view! { <a href=format!("/flash-sales/{}", view.sale.id)>{text}</a> }
    });
    view! { {offers(cx, view, None)}{link} }.into_any()
}

/// Renders all a sale's products for the page of one, if there are others.
pub(super) fn rest_of_sale(cx: &RequestContext, view: &SaleView, current: &Offer) -> AnyView {
    let section = (view.sale.products().len() > 1).then(|| {
        view! { <section><h2>{cx.language.say("offers-in-sale")}</h2>{offers(cx, view, Some(current))}</section> }
    });
    section.into_any()
}

/// Renders a card for each of a sale's products, however many sizes it has: all of them on the page
/// of a `current` offer, and otherwise the first few.
fn offers(cx: &RequestContext, view: &SaleView, current: Option<&Offer>) -> AnyView {
    let language = cx.language;
    let card = |offer: &Offer| {
        let sizes = view.sizes_of(offer);
        let sum = |sum: Stock, (_, stock): &(&Offer, Stock)| Stock {
            total: sum.total.saturating_add(stock.total),
            issued: sum.issued.saturating_add(stock.issued),
        };
        let stock = sizes.iter().fold(Stock { total: 0, issued: 0 }, sum);
        let note = if view.sale.is_draw() {
            language.fill("draw-card", &[("total", language.count(stock.total).into())])
        } else if stock.remaining() == 0 {
            language.say("phase-sold-out")
        } else {
            language.stock_gone(stock)
        };
        let href = match offer.product.size {
            Some(_) => sizes_path(offer.id),
            None => claimable_path(ClaimableId::Offer(offer.id)),
        };
        let is_current = current.is_some_and(|it| it.product.group() == offer.product.group());
        view! {
            <li>
                <a class="card goods" href=href aria-current=is_current.then_some("page")>
                    {goods::picture(&offer.product)}
                    <div>
                        <strong>{offer.product.name.clone()}</strong>
                        {product_parts::lowest_price(language, view, &sizes)}
                        <progress value=stock.issued max=stock.total aria-hidden="true" />
                        <span class="hint">{note}</span>
                    </div>
                </a>
            </li>
        }
    };
    let most = if current.is_some() { usize::MAX } else { OFFERS_SHOWN };
    let shown = view.sale.products().into_iter().take(most);
    view! { <ul class="cards">{shown.map(card).collect_view()}</ul> }.into_any()
}
