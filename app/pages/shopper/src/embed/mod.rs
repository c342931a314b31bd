//! The embed: a drop, a series or a sale in a frame on the shop's own site.
//!
//! It has no session, since the outer layer drops its cookies, and it only shows and links. The grab
//! happens on the offer's own page in a new tab, where cookies are first-party.

mod card;
pub(crate) mod one_tap;

use std::sync::LazyLock;

use axum::response::Response;
use dibs_domain::{
    claim::Stock,
    id::{Campaign, ClaimableId, SaleId, SeriesId, TemplateId},
    series::State,
    template::Phase,
};
use dibs_engine::{
    claims::ClaimableStatus,
    coupons::{drops, templates::DropView},
    goods::sales::{self, SaleView},
    series::{self, CurrentDrop},
};
use dibs_islands::{CouponFace, Face, grab::Live};
use dibs_web::{PathParams, RequestContext};
use leptos::prelude::*;

use self::card::Card;
use crate::{PageResult, kit::layout::Frame, page_cache::PageCache, timeline};

type RenderedFrom = (Campaign, Phase, Vec<Stock>);

static PAGE_CACHE: LazyLock<PageCache<RenderedFrom>> = LazyLock::new(PageCache::new);

pub(super) async fn show_drop(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
) -> PageResult {
    let drop = drops::get(&cx.engine().coupons, id).await?;
    let status = ClaimableStatus::of_drop(&drop, cx.engine().now());
    let rendered_from = (Campaign::Drop(id), status.phase, vec![drop.stock]);
    PAGE_CACHE.page(&cx, rendered_from, drop_page(&cx, &drop, status)).await
}

/// Shows a series' current or next drop. It does not redirect, so that an open frame moves on from
/// one drop to the next.
pub(super) async fn show_series(
    cx: RequestContext,
    PathParams(id): PathParams<SeriesId>,
) -> PageResult {
    let (why, shop) = match series::current_drop(&cx.engine().series, id).await? {
        CurrentDrop::Drop(id) => return Box::pin(show_drop(cx, PathParams(id))).await,
        CurrentDrop::Nowhere(State::Ended, shop) => ("series-link-ended", shop),
        CurrentDrop::Nowhere(_, shop) => ("embed-waiting", shop),
    };
    let frame = Frame::embed(&cx.site, cx.language, &cx.uri, cx.language.say("series-link"));
    Ok(frame
        .branded_by_id(&cx, shop)
        .await
        .render(|| view! { <h1 class="embed-notice">{cx.language.say(why)}</h1> }.into_any()))
}

pub(super) async fn show_sale(
    cx: RequestContext,
    PathParams(id): PathParams<SaleId>,
) -> PageResult {
    let view = sales::public(&cx.engine().goods, id).await?;
    let phase = view.sale.phase(cx.engine().now());
    let rendered_from = (Campaign::Sale(id), phase, view.offers().map(|(_, it)| it).collect());
    PAGE_CACHE.page(&cx, rendered_from, async { Ok(sale_page(&cx, &view, phase)) }).await
}

async fn drop_page(cx: &RequestContext, drop: &DropView, status: ClaimableStatus) -> PageResult {
    let DropView { template, shop, stock } = drop;
    let (language, spec) = (cx.language, &template.spec);
    let card = Card {
        campaign: Campaign::Drop(template.id),
        shop,
        name: &spec.name,
        phase: status.phase,
        opens_at: status.opens_at,
        closes_at: spec.closes_at,
        is_draw: status.is_draw,
        is_sold_out: stock.remaining() == 0,
        stock: Some(Box::pin(Live::new(cx, ClaimableId::Drop(template.id), status)).await?),
    };
    Ok(card.page(cx, &|| {
        let face = Face::of_template(language, spec, shop).with_photo(template);
        view! { <h1 class="unseen">{spec.name.clone()}</h1><CouponFace face /> }.into_any()
    }))
}

fn sale_page(cx: &RequestContext, view: &SaleView, phase: Phase) -> Response {
    let SaleView { sale, shop, .. } = view;
    let card = Card {
        campaign: Campaign::Sale(sale.id),
        shop,
        name: &sale.name,
        phase,
        opens_at: sale.opens_at,
        closes_at: Some(sale.closes_at),
        is_draw: sale.is_draw(),
        is_sold_out: view.offers().all(|(_, stock)| stock.remaining() == 0),
        stock: None,
    };
    card.page(cx, &|| {
        view! {
            <div class="face">
                <div inner_html=Face::emblem(shop)></div>
                <h1>{sale.name.clone()}</h1>
                <p class="face-shop">{shop.name.clone()}</p>
            </div>
            <div class="embed-products">{timeline::first_offers(cx, view)}</div>
        }
        .into_any()
    })
}
