//! The timeline of running and upcoming sales, in the order that they open.

use std::sync::Arc;

use dibs_domain::{claim::Stock, id::OfferId, sale::Offer};
use dibs_engine::flows::sales::{self, SaleView};
use dibs_web::{Params, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{goods, layout::Frame, links::Place, parts},
};

/// The timeline shows this many offers of each sale. The sale's own page has the rest.
const OFFERS_SHOWN: usize = 6;

pub(super) async fn show(visit: Visit, Params(place): Params<Place>) -> Outcome {
    let (language, listed) =
        (visit.language, sales::listed(visit.engine(), None, place.page(60)?).await?);
    Ok(Frame::new(&visit, language.say("flash-sales")).await?.public().wide().render(|| {
        view! {
            <h1>{language.say("flash-sales")}</h1>
            {listed.items.is_empty().then(|| parts::empty(language, "timeline-empty", None))}
            {stops(&visit, &listed.items)}
            {parts::more(&visit, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) fn stops(visit: &Visit, sales: &[Arc<SaleView>]) -> AnyView {
    let language = visit.language;
    let stop = |view: &Arc<SaleView>| {
        let SaleView { sale, shop, .. } = &**view;
        let (path, more) =
            (format!("/flash-sales/{}", sale.id), sale.offers.len().saturating_sub(OFFERS_SHOWN));
        view! {
            <li>
                <h2>{language.time(sale.opens_at, shop)}" "{goods::sale_badge(visit, sale)}</h2>
                <p class="hint">
                    <a href=path.clone()>{sale.name.clone()}</a>
                    {format!(" · {} · {}", shop.name, language.fill("closes-at", &[("time", language.end(sale.closes_at, shop).into())]))}
                </p>
                {offers(visit, view, None)}
                {(more > 0).then(|| view! { <a href=path.clone()>{language.fill("more-offers", &[("count", more.into())])}</a> })}
            </li>
        }
    };
    view! { <ol class="timeline">{sales.iter().map(stop).collect_view()}</ol> }.into_any()
}

/// Renders a sale's offers as cards: all of them on the page of a `current` offer, and otherwise
/// the first few.
pub(super) fn offers(visit: &Visit, view: &SaleView, current: Option<OfferId>) -> AnyView {
    let language = visit.language;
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
