//! The timeline of running and upcoming sales, in the order that they open.

use std::sync::Arc;

use dibs_domain::{claim::Stock, id::OfferId, sale::Offer};
use dibs_engine::goods::sales::{self, SaleView};
use dibs_web::{QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    kit::{goods, layout::Frame, links::PageQuery, parts},
};

/// The timeline shows this many offers of each sale. The sale's own page has the rest.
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
        let (path, more) =
            (format!("/flash-sales/{}", sale.id), sale.offers.len().saturating_sub(OFFERS_SHOWN));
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
                    <p><a href=path.clone()>{sale.name.clone()}</a>" "{goods::sale_badge(cx, sale)}</p>
                    <p class="hint">{facts.join(" · ")}</p>
                </div>
                {offers(cx, view, None)}
                {(more > 0).then(|| view! { <a href=path.clone()>{language.fill("more-offers", &[("count", more.into())])}</a> })}
            </li>
        }
    };
    view! { <ol class="sale-list">{sales.iter().map(stop).collect_view()}</ol> }.into_any()
}

/// Renders a sale's offers as cards: all of them on the page of a `current` offer, and otherwise
/// the first few.
pub(super) fn offers(cx: &RequestContext, view: &SaleView, current: Option<OfferId>) -> AnyView {
    let language = cx.language;
    let card = |(offer, stock): (&Offer, Stock)| {
        let note = if view.sale.is_draw() {
            language.fill("draw-card", &[("total", language.count(stock.total).into())])
        } else if stock.remaining() == 0 {
            language.say("phase-sold-out")
        } else {
            language.stock_gone(stock)
        };
        view! {
            <li>
                <a class="card goods" href=format!("/offers/{}", offer.id) aria-current=(current == Some(offer.id)).then_some("page")>
                    {goods::picture(&offer.product)}
                    <div>
                        <strong>{offer.product.name.clone()}</strong>
                        {goods::prices(language, &view.shop, offer)}
                        <progress value=stock.issued max=stock.total aria-hidden="true" />
                        <span class="hint">{note}</span>
                    </div>
                </a>
            </li>
        }
    };
    let shown = view.offers().take(if current.is_some() { usize::MAX } else { OFFERS_SHOWN });
    view! { <ul class="cards">{shown.map(card).collect_view()}</ul> }.into_any()
}
