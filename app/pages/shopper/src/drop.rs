//! A drop's page, and the handler for its forms.

use std::sync::LazyLock;

use axum::http::HeaderMap;
use dibs_domain::{
    claim::Stock,
    colour::Colour,
    id::{ClaimableId, PictureId, SeriesId, TemplateId},
    series::State,
    template::{Phase, Template},
};
use dibs_engine::{
    claims::ClaimableStatus,
    coupons::{drops, templates::DropView, wallet},
    series::CurrentDrop,
};
use dibs_islands::{
    CouponFace, Face,
    grab::{Live, Won, Words},
};
use dibs_web::{FormBody, Language, PathParams, RequestContext, logo_path, photo_path};
use leptos::prelude::*;

use super::{
    claim_form::{self, ClaimForm, Handled, Posted, Visit, words},
    claimable::Claimable,
    codes::steps::Step,
    draw::DrawPanel,
    embed::one_tap,
};
use crate::{
    PageResult,
    kit::{layout::Frame, links, parts},
    page_cache::PageCache,
};

const WINS_SHOWN: u32 = 20;

/// A shop's name, short address, colour and logo.
type Brand = (String, String, Option<Colour>, Option<PictureId>);
type RenderedFrom = (Phase, Stock, Template, Brand);

static PAGE_CACHE: LazyLock<PageCache<RenderedFrom>> = LazyLock::new(PageCache::new);

pub(super) async fn show(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    step: Step,
) -> PageResult {
    let drop = drops::get(&cx.engine().coupons, id).await?;
    let DropView { template, shop, .. } = &drop;
    let brand = (shop.name.clone(), shop.slug.clone(), shop.colour, shop.logo);
    let rendered_from = (template.phase(cx.engine().now()), drop.stock, template.clone(), brand);
    PAGE_CACHE.page(&cx, rendered_from, page(&cx, drop, &Visit::from(step))).await
}

/// Handles a claim that was posted without the wasm, or a step of the code form. A win redirects to
/// the drop's page, and a refusal renders that page with the reason.
pub(super) async fn grab(
    cx: RequestContext,
    PathParams(id): PathParams<TemplateId>,
    headers: HeaderMap,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let visit = match claim_form::handle(&cx, ClaimableId::Drop(id), &headers, posted).await? {
        Handled::Won(_) => return links::go(cx.uri.path()),
        Handled::Redirect(response) => return Ok(response),
        Handled::Show(visit) => visit,
    };
    let page = async { page(&cx, drops::get(&cx.engine().coupons, id).await?, &visit).await };
    visit.or_retry_form(&cx, Box::pin(page).await)
}

/// Redirects a series' permanent link to its current or next drop, or says why there is none.
pub(super) async fn of_series(
    cx: RequestContext,
    PathParams(id): PathParams<SeriesId>,
) -> PageResult {
    let (language, title) = (cx.language, cx.language.say("series-link"));
    let (why, shop) = match dibs_engine::series::current_drop(&cx.engine().series, id).await? {
        CurrentDrop::Drop(id) => return links::go(&format!("/drops/{id}")),
        CurrentDrop::Nowhere(State::Ended, shop) => ("series-link-ended", shop),
        CurrentDrop::Nowhere(_, shop) => ("series-link-waiting", shop),
    };
    let frame = Frame::new(&cx, title.clone()).await?.branded_by_id(&cx, shop).await;
    Ok(frame.public().render(|| {
        view! { <h1>{title}</h1>{parts::empty(language, why, Some(("/".into(), "see-drops")))} }
            .into_any()
    }))
}

async fn page(cx: &RequestContext, drop: DropView, visit: &Visit) -> PageResult {
    let (engine, language, id) = (cx.engine(), cx.language, drop.template.id);
    let DropView { template, shop, .. } = &drop;
    let status = ClaimableStatus::of_drop(&drop, engine.now());
    let live = Live::new(cx, ClaimableId::Drop(id), status).await?;
    let mut form = ClaimForm::new(cx, Claimable::of_drop(cx, &drop), live, visit);
    let holding = |account| wallet::holding(&engine.coupons, account, id, WINS_SHOWN);
    let (mut draw, mut is_cut) = (None, false);
    if template.spec.is_draw() {
        draw = Some(Box::pin(DrawPanel::load(cx, &mut form)).await?);
    } else if let Some(holding) = form.load(holding).await? {
        let unspent = holding.newest.iter().filter(|coupon| !coupon.is_spent(engine.now()));
        (form.start.held, form.start.wins) = (holding.count, unspent.map(Won::from).collect());
        is_cut = holding.count > WINS_SHOWN;
    }
    let (spec, headline) = (&template.spec, language.headline(&template.spec, shop));
    let (title, lead) = match spec.headline {
        Some(_) => (headline, spec.name.clone()),
        None => (spec.name.clone(), headline),
    };
    let face = Face::of_template(language, spec, shop).with_photo(template);
    let mut pitch = vec![lead, shop.name.clone()];
    pitch.extend(draw.as_ref().map(|draw| draw.closing(language)));
    pitch.extend(face.lines.iter().cloned());
    let picture = photo_path(template).or_else(|| logo_path(shop));
    let frame = form.frame(title.clone()).await?;
    let page = frame.with_open_graph(&cx.site, pitch.join(" · "), picture).render(|| {
        let stub = match &draw {
            Some(draw) => draw.view(cx, &form),
            // The island can draw only the code that Dibs made, so it leads to the coupon's page.
            None if spec.own_codes.is_some() => form.view(Words {
                show: language.say("own-code-show"),
                next_step: language.say("own-code-next-step"),
                qr: None,
                ..words(language)
            }),
            None => form.view(words(language)),
        };
        view! {
            <h1 class="unseen">{title}</h1>
            <div class="coupon hero claim">
                <CouponFace face />
                <div class="stub">{stub}</div>
            </div>
            {is_cut.then(|| parts::cut_off(language, "newest-wins", WINS_SHOWN))}
            {form.extras()}
            {one_tap::script(cx, &form)}
            {facts(language, &drop, draw.as_ref())}
            {parts::terms(language, &spec.value.terms)}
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
    let has_times_on_face = spec.validity.from.or(spec.validity.until).is_some()
        || spec.value.rules.typed_hours().is_some();
    let facts = [
        draw.is_none().then(|| language.fill("per-person", &[("count", spec.per_person.into())])),
        spec.opens_at.map(|time| language.opens(time, shop, spec.is_draw())),
        spec.closes_at.map(|time| language.closes(time, shop)),
        has_times_on_face.then(|| language.all_times_in(shop)),
    ];
    let facts = facts
        .into_iter()
        .flatten()
        .chain(claim_form::guard_facts(language, spec.guards))
        .map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts">{draw.map(|draw| draw.fact(language))}{facts.collect_view()}</ul> }
        .into_any()
}
