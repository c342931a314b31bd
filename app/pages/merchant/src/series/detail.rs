//! A series' page, with its link, its next times and its drops so far.

use dibs_domain::{
    id::SeriesId,
    refusal::Code,
    series::{Obstacle, State},
    template::{self, Phase, Template},
};
use dibs_engine::series::{OccurrenceView, SeriesView};
use dibs_web::{FormBody, Item, Language, ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::plan;
use crate::{
    PageResult, Section,
    kit::{
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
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
    let frame = Frame::staff(&cx, &auth, Section::Offers, name.clone()).with_islands();
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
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
        let link = format!("{}/drops/series/{id}", cx.site.settings.public_url);
        view! {
            <div class="heading"><h1>{name}" "{badge(language, it.state)}</h1>{buttons(language, &paths::series(&it), it.state, obstacle)}</div>
            {obstacle.map(|obstacle| why_stopped(language, obstacle))}
            <p class="lead">{plan::in_words(language, &it.plan)}</p>
            <div class="split">
                <div class="stack">
                    {(it.state != State::Ended).then(|| parts::share(&cx, "share-series", link, links::poster(shop.id, "series", id.0)))}
                    {parts::listing(&cx, "occurrences", &["field-opens_at", "column-status"], past.map(row), &[])}
                    <p class="hint">{language.say("series-skipped-hint")}</p>
                </div>
                <aside class="stack">
                    {(!next_times.is_empty()).then(|| plan::next_times(language, shop, next_times))}
                    <p class="hint"><a href=links::template(shop.id, it.plan.template)>{language.say("series-model")}</a><br />{language.say("series-model-hint")}</p>
                    {(it.state != State::Ended).then(|| end(language))}
                </aside>
            </div>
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

fn buttons(
    language: Language,
    path: &str,
    state: State,
    obstacle: Option<Obstacle>,
) -> Option<AnyView> {
    let (class, next, key) = match state {
        State::Running => ("button", "paused", "step-pause"),
        State::Paused => ("button primary", "running", "step-resume"),
        State::Ended => return None,
    };
    let buttons = view! {
        <form class="actions" method="post">
            {obstacle.is_none().then(|| view! { <button class=class name="state" value=next>{language.say(key)}</button> })}
            <a class="button" href=format!("{path}/edit")>{language.say("edit")}</a>
        </form>
    };
    Some(buttons.into_any())
}

fn end(language: Language) -> AnyView {
    view! {
        <details class="card">
            <summary>{language.say("series-end")}</summary>
            <form class="stack" method="post">
                <p>{language.say("series-end-warning")}</p>
                <button class="button danger" name="state" value="ended">{language.say("end-confirm")}</button>
            </form>
        </details>
    }
    .into_any()
}

pub(super) fn badge(language: Language, state: State) -> AnyView {
    let tone = match state {
        State::Running => "good",
        State::Paused => "warning",
        State::Ended => "plain",
    };
    parts::badge(tone, language.say(&format!("series-{}", <&str>::from(state))))
}
