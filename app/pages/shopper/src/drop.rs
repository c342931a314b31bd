//! A drop's page, and the handler for a claim that is posted without the wasm.

use std::sync::LazyLock;

use dibs_domain::{
    claim::Stock,
    id::{Campaign, ClaimableId, SeriesId, TemplateId},
    series::State,
    template::{Phase, Template},
};
use dibs_engine::{
    claims::{self, ClaimableStatus},
    coupons::{drops, templates::DropView, wallet},
    series::CurrentDrop,
};
use dibs_islands::{
    CouponFace, Face,
    grab::{Grab, Live, Won},
};
use dibs_web::{FormBody, Language, PathParams, RequestContext, logo_path};
use leptos::prelude::*;

use super::{
    claim_form::{self, FailedClaim, Posted, words},
    draw::DrawPanel,
    reminding::Reminder,
};
use crate::{
    PageResult,
    kit::{layout::Frame, links, parts},
    page_cache::PageCache,
};

const WINS_SHOWN: u32 = 20;

static PAGE_CACHE: LazyLock<PageCache<(Phase, Stock, Template)>> = LazyLock::new(PageCache::new);

pub(super) async fn show(cx: RequestContext, PathParams(id): PathParams<TemplateId>) -> PageResult {
    let drop = drops::get(&cx.engine().coupons, id).await?;
    let rendered_from = (drop.template.phase(cx.engine().now()), drop.stock, drop.template.clone());
    PAGE_CACHE.page(&cx, rendered_from, page(&cx, drop, None)).await
}

/// Handles a claim that was posted without the wasm. A win redirects to the drop's page, and
/// anything else renders that page with the reason.
pub(super) async fn grab(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let claim = Won::claim(&cx, ClaimableId::Drop(id), &posted.ticket, "");
    let Err(error) = claim.await else { return links::go(cx.uri.path()) };
    let failed_claim = FailedClaim::of(&cx, &error, posted);
    let page =
        async { page(&cx, drops::get(&cx.engine().coupons, id).await?, Some(&failed_claim)).await };
    failed_claim.or_retry_form(&cx, page.await)
}

/// Redirects a series' permanent link to its current or next drop, or says why there is none.
pub(super) async fn of_series(
    cx: RequestContext,
    PathParams(id): PathParams<SeriesId>,
) -> PageResult {
    let (language, title) = (cx.language, cx.language.say("series-link"));
    let why = match dibs_engine::series::current_drop(&cx.engine().series, id).await? {
        CurrentDrop::Drop(id) => return links::go(&format!("/drops/{id}")),
        CurrentDrop::Nowhere(State::Ended) => "series-link-ended",
        CurrentDrop::Nowhere(_) => "series-link-waiting",
    };
    Ok(Frame::new(&cx, title.clone()).await?.public().render(|| {
        view! { <h1>{title}</h1>{parts::empty(language, why, Some(("/".into(), "see-drops")))} }
            .into_any()
    }))
}

async fn page(
    cx: &RequestContext,
    drop: DropView,
    failed_claim: Option<&FailedClaim>,
) -> PageResult {
    let (engine, language, id) = (cx.engine(), cx.language, drop.template.id);
    let DropView { template, shop, .. } = &drop;
    let mut start = claim_form::start(
        cx,
        ClaimableId::Drop(id),
        template.spec.per_person,
        Live::new(cx, ClaimableId::Drop(id), ClaimableStatus::of_drop(&drop, engine.now())).await?,
        failed_claim,
    );
    let ticket = async {
        claims::ticket(&engine.claims, cx.account_id()?, ClaimableId::Drop(id), &Default::default())
            .await
    };
    let (wins, mut draw, mut reminder) =
        (|account| wallet::wins(&engine.coupons, account, id, WINS_SHOWN), None, None);
    if template.spec.is_draw() {
        draw =
            Some(Box::pin(DrawPanel::start(cx, ClaimableId::Drop(id), &mut start, ticket)).await?);
    } else if let Some((_, wins)) = claim_form::load_for_shopper(cx, &mut start, wins).await? {
        start.wins = wins.iter().map(Won::from).collect();
        claim_form::set_ticket(cx, &mut start, ticket.await);
    }
    if template.phase(engine.now()) != Phase::Closed && template.spec.opens_at > Some(engine.now())
    {
        reminder = Some(Reminder::of(cx, Campaign::Drop(id)).await?);
    }
    let is_cut = start.wins.len() == WINS_SHOWN as usize;
    let title = format!("{} · {}", template.spec.name, shop.name);
    let face = Face::of_template(language, &template.spec, shop);
    let pitch = [std::slice::from_ref(&face.worth), &face.lines].concat().join(" · ");
    let frame = claim_form::frame(cx, title, &start, failed_claim).await?;
    let page = frame.with_open_graph(&cx.site, pitch, logo_path(shop)).render(|| {
        let stub = match &draw {
            Some(draw) => draw.view(language, start),
            None => view! { <Grab start words=words(language) /> }.into_any(),
        };
        view! {
            <h1 class="unseen">{template.spec.name.clone()}</h1>
            <div class="coupon hero">
                <CouponFace face />
                <div class="stub">{stub}</div>
            </div>
            {is_cut.then(|| parts::cut_off(language, "newest-wins", WINS_SHOWN))}
            {reminder.map(|reminder| reminder.view(cx, Campaign::Drop(id)))}
            {facts(language, &drop, draw.as_ref())}
            {parts::terms(language, &template.spec.value.terms)}
            {super::storefront::link(language, shop)}
        }
        .into_any()
    });
    Ok(draw.iter().fold(page, |page, draw| draw.follow(cx, page)))
}

fn facts(
    language: Language,
    DropView { template, shop, .. }: &DropView,
    draw: Option<&DrawPanel>,
) -> AnyView {
    let spec = &template.spec;
    let facts = [
        draw.is_none().then(|| language.fill("per-person", &[("count", spec.per_person.into())])),
        spec.opens_at
            .map(|time| language.fill("opens-at", &[("time", language.time(time, shop).into())])),
        spec.closes_at
            .map(|time| language.fill("closes-at", &[("time", language.end(time, shop).into())])),
        (spec.opens_at.or(spec.ends_at()).or(spec.validity.from)).map(|_| language.zone_note(shop)),
    ];
    let facts = facts
        .into_iter()
        .flatten()
        .chain(claim_form::guard_facts(language, spec.guards))
        .map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts">{draw.map(|draw| draw.fact(language))}{facts.collect_view()}</ul> }
        .into_any()
}
