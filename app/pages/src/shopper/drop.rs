//! A drop's page, and the handler for a claim that is posted without the wasm.

use std::sync::LazyLock;

use dibs_domain::{
    claim::Stock,
    id::{Campaign, ClaimableId, SeriesId, TemplateId},
    series::State,
    template::{Phase, Template},
};
use dibs_engine::flows::{
    claims,
    drops::{self, DropView},
    series::{self, Whereabouts},
    wallet,
};
use dibs_islands::{
    CouponFace, Face,
    grab::{Claimable, Grab, Live, Won},
};
use dibs_web::{Fields, Language, Route, Visit, logo_path};
use leptos::prelude::*;

use super::{
    draw::Panel,
    grabbing::{self, Posted, Setback, words},
    reminding::Reminder,
};
use crate::{
    Outcome,
    kit::{layout::Frame, links, parts, rendered::Rendered},
};

const WINS_SHOWN: u32 = 20;

static RENDERED: LazyLock<Rendered<(Phase, Stock, Template)>> = LazyLock::new(Rendered::new);

pub(super) async fn show(visit: Visit, Route(id): Route<TemplateId>) -> Outcome {
    let drop = drops::get(visit.engine(), id).await?;
    let look = (drop.template.phase(visit.engine().now()), drop.stock, drop.template.clone());
    RENDERED.page(&visit, look, page(&visit, drop, None)).await
}

pub(super) async fn grab(
    visit: Visit,
    Route(id): Route<TemplateId>,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    let claim = Won::by_pressing(&visit, ClaimableId::Drop(id), &posted.ticket, "");
    let Err(error) = claim.await else { return links::go(visit.uri.path()) };
    let setback = Setback::of(&visit, &error, posted);
    let page = async { page(&visit, drops::get(visit.engine(), id).await?, Some(&setback)).await };
    setback.or_ask_again(&visit, page.await)
}

/// Redirects a series' permanent link to its current or next drop, or says why there is none.
pub(super) async fn of_series(visit: Visit, Route(id): Route<SeriesId>) -> Outcome {
    let (language, title) = (visit.language, visit.language.say("series-link"));
    let why = match series::whereabouts(visit.engine(), id).await? {
        Whereabouts::Drop(id) => return links::go(&format!("/drops/{id}")),
        Whereabouts::Nowhere(State::Ended) => "series-link-ended",
        Whereabouts::Nowhere(_) => "series-link-waiting",
    };
    Ok(Frame::new(&visit, title.clone()).await?.public().render(|| {
        view! { <h1>{title}</h1>{parts::empty(language, why, Some(("/".into(), "see-drops")))} }
            .into_any()
    }))
}

async fn page(visit: &Visit, drop: DropView, setback: Option<&Setback>) -> Outcome {
    let (engine, language, id) = (visit.engine(), visit.language, drop.template.id);
    let DropView { template, shop, .. } = &drop;
    let mut start = grabbing::start(
        visit,
        Claimable::Drop(id.to_string()),
        template.spec.per_person,
        Live::of(visit, &drop).await?,
        setback,
    );
    let ticket =
        async { claims::ticket(engine, visit.account_id()?, id, &Default::default()).await };
    let (wins, mut draw, mut reminder) =
        (|account| wallet::wins(engine, account, id, WINS_SHOWN), None, None);
    if template.spec.is_draw() {
        draw =
            Some(Box::pin(Panel::start(visit, ClaimableId::Drop(id), &mut start, ticket)).await?);
    } else if let Some((_, wins)) = grabbing::mine(visit, &mut start, wins).await? {
        start.wins = wins.iter().map(Won::from).collect();
        grabbing::offer_ticket(visit, &mut start, ticket.await);
    }
    if template.phase(engine.now()) != Phase::Closed && template.spec.opens_at > Some(engine.now())
    {
        reminder = Some(Reminder::of(visit, Campaign::Drop(id)).await?);
    }
    let title = format!("{} · {}", template.spec.name, shop.name);
    let face = Face::of_template(language, &template.spec, shop);
    let pitch = [std::slice::from_ref(&face.worth), &face.lines].concat().join(" · ");
    let frame = grabbing::frame(visit, title, &start, setback).await?;
    let page = frame.previewed(&visit.site, pitch, logo_path(shop)).render(|| {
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
            {reminder.map(|reminder| reminder.view(visit, Campaign::Drop(id)))}
            {facts(language, &drop, draw.as_ref())}
            {parts::terms(language, &template.spec.value.terms)}
            {super::storefront::link(language, shop)}
        }
        .into_any()
    });
    Ok(draw.iter().fold(page, |page, draw| draw.follow(visit, page)))
}

fn facts(
    language: Language,
    DropView { template, shop, .. }: &DropView,
    draw: Option<&Panel>,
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
        .chain(grabbing::guard_facts(language, spec.guards))
        .map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts">{draw.map(|draw| draw.fact(language))}{facts.collect_view()}</ul> }
        .into_any()
}
