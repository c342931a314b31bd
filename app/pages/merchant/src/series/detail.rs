//! A series' page, with its link, its next times and its drops so far.

use dibs_domain::{
    crowd::Crowd,
    id::{LinkTarget, SeriesId},
    refusal::Code,
    series::{Obstacle, State},
    template::{self, Phase, Template},
};
use dibs_engine::{
    coupons::templates,
    series::{OccurrenceView, SeriesView},
};
use dibs_web::{FormBody, Item, Language, ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::plan;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    offer_parts, paths, who_facts,
};

#[derive(Deserialize)]
pub(super) struct Posted {
    state: String,
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SeriesId>,
    FormBody(Posted { state }): FormBody<Posted>,
) -> PageResult {
    let wanted = state.parse().map_err(|_| Code::Invalid)?;
    let now = dibs_engine::series::set_state(&cx.engine().series, &auth, id, wanted, None)
        .await?
        .series
        .state;
    links::go(&format!("{}?done=series-{}", cx.uri.path(), <&str>::from(now)))
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SeriesId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (engine, language, shop) = (cx.engine(), cx.language, auth.shop());
    let SeriesView { series: it, name, next_times, obstacle } =
        dibs_engine::series::get(&engine.series, &auth, id).await?;
    let past = dibs_engine::series::occurrences(&engine.series, &auth, id, place.page(25)?).await?;
    let mut link = None;
    if it.state != State::Ended {
        link = Some(links::public(&cx, shop, LinkTarget::Series(id), &name).await);
    }
    let model = templates::get(&engine.coupons, &auth, it.plan.template).await?.template.spec;
    let who = who_facts::describe(&cx, &auth, model.guards).await?;
    let crowd = Crowd::of_drop(&model, it.plan.stock).filter(|_| it.state != State::Ended);
    // Each drop is announced as the one before it opens, whatever opening its model has.
    let crowd = crowd.map(|crowd| Crowd { opens_at: None, ..crowd });
    let (form, path) = (Form { language, problem: None }, paths::series(&it));
    let frame = Frame::staff(&cx, &auth, Section::Offers, name.clone()).with_islands();
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        let embed = link.is_some().then(|| crate::embed::fold(&cx, LinkTarget::Series(id)));
        let row = |OccurrenceView { opens_at, drop }| {
            let time = language.time(opens_at, shop);
            match drop {
                Some(drop) => vec![
                    view! { <a href=links::template(shop.id, drop.id)>{time}</a> }.into_any(),
                    drop_badge(&cx, &drop),
                ],
                None => vec![time.into_any(), parts::badge("warning", language.say("series-skipped"))],
            }
        };
        let heading = offer_parts::heading(language, shop.id, name, badge(language, it.state));
        let heading = heading.lead(plan::in_words(language, &it.plan));
        let end = (it.state != State::Ended).then(|| parts::confirmed(language, "series-end", path.clone(), &[("state", "ended")]));
        let has_skipped = past.items.iter().any(|time| time.drop.is_none());
        view! {
            {with_actions(form, heading, &path, it.state, obstacle).view()}
            {obstacle.map(|obstacle| why_stopped(language, obstacle))}
            {who_facts::warning(&cx, crowd)}
            <div class="split">
                <div class="stack">
                    {link.map(|link| parts::share(&cx, "share-series", link, links::poster(shop.id, "series", id.0)))}
                    {embed}
                    {(!next_times.is_empty()).then(|| plan::next_times(language, shop, next_times))}
                </div>
                <aside class="stack">
                    <div class="card">
                        <a href=links::template(shop.id, it.plan.template)>{language.say("series-model")}</a>
                        <p class="hint">{language.say("series-model-hint")}</p>
                    </div>
                    <div class="card">{parts::pairs(language, vec![("field-who", Some(who))])}</div>
                    {offer_parts::more_actions(form, &[], vec![end])}
                </aside>
            </div>
            <section class="stack">
                <h2>{language.say("occurrences")}</h2>
                {parts::listing(&cx, "occurrences", &["field-opens_at", "column-status"], past.map(row), &[])}
                {has_skipped.then(|| view! { <p class="hint">{language.say("series-skipped-hint")}</p> })}
            </section>
        }
        .into_any()
    }))
}

fn why_stopped(language: Language, obstacle: Obstacle) -> AnyView {
    let why = language.translate_variant("reason", &obstacle.reason());
    let text = language.fill("series-stopped", &[("why", why.into())]);
    view! { <p class="notice warning" role="status">{text}</p> }.into_any()
}

fn drop_badge(cx: &RequestContext, drop: &Template) -> AnyView {
    let phase = drop.phase(cx.engine().now());
    let tone = match phase {
        _ if drop.state == template::State::Ended => return badge(cx.language, State::Ended),
        Phase::Open => "good",
        Phase::Upcoming => "info",
        Phase::Paused => "warning",
        Phase::Draft | Phase::Closed => "plain",
    };
    parts::badge(tone, cx.language.say(&format!("phase-{}", <&str>::from(phase))))
}

fn with_actions(
    form: Form,
    mut heading: Heading,
    path: &str,
    state: State,
    obstacle: Option<Obstacle>,
) -> Heading {
    let (next, label) = match state {
        State::Running => ("paused", "step-pause"),
        State::Paused => ("running", "step-resume"),
        State::Ended => return heading,
    };
    if obstacle.is_none() {
        let is_main = state == State::Paused;
        heading =
            heading.action(offer_parts::button(form, label, is_main, path, &[("state", next)]));
    }
    heading.action(offer_parts::link(form.language, "edit", format!("{path}/edit")))
}

fn badge(language: Language, state: State) -> AnyView {
    let tone = match state {
        State::Running => "good",
        State::Paused => "warning",
        State::Ended => "plain",
    };
    parts::badge(tone, language.say(&format!("series-{}", <&str>::from(state))))
}
