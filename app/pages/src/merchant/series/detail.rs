//! A series' page, with its link, its next times and its drops so far.

use dibs_domain::{id::SeriesId, refusal::Code, series::State};
use dibs_engine::flows::series::{self, Named, Occurrence};
use dibs_web::{Fields, Item, Language, Params, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        layout::Frame,
        links::{self, Place},
        parts,
    },
    merchant::shop_header,
};

#[derive(Deserialize)]
pub(super) struct Posted {
    state: String,
}

pub(super) async fn run(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<SeriesId>,
    Fields(Posted { state }): Fields<Posted>,
) -> Outcome {
    let wanted = state.parse().map_err(|_| Code::Invalid)?;
    let now = series::set_state(visit.engine(), &auth, id, wanted, None).await?.series.state;
    links::go(&format!("{}?done=series-{}", visit.uri.path(), <&str>::from(now)))
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Item(id): Item<SeriesId>,
    Params(place): Params<Place>,
) -> Outcome {
    let (engine, language, shop) = (visit.engine(), visit.language, auth.shop());
    let Named { series: it, name } = series::get(engine, &auth, id).await?;
    let past = series::occurrences(engine, &auth, id, place.page(25)?).await?;
    let frame = Frame::new(&visit, name.clone()).await?.wide().with_islands();
    Ok(frame.saying(place.done.as_deref()).render(|| {
        let row = |Occurrence { opens_at, drop }| {
            let time = language.time(opens_at, shop);
            match drop {
                Some(drop) => vec![
                    view! { <a href=links::template(shop.id, drop)>{time}</a> }.into_any(),
                    match opens_at > engine.now() {
                        true => parts::badge("info", language.say("phase-upcoming")),
                        false => parts::badge("good", language.say("series-published")),
                    },
                ],
                None => vec![time.into_any(), parts::badge("warning", language.say("series-skipped"))],
            }
        };
        let link = format!("{}/drops/series/{id}", visit.site.settings.public_url);
        view! {
            {shop_header(language, &auth, "series")}
            <div class="heading"><h1>{name}" "{super::badge(language, it.state)}</h1>{buttons(language, &super::path(&it), it.state)}</div>
            <p class="lead">{super::in_words(language, &it.plan)}</p>
            <div class="split">
                <div class="stack">
                    {(it.state != State::Ended).then(|| parts::share(&visit, "share-series", link, links::poster(shop.id, "series", id.0)))}
                    {parts::listing(&visit, "occurrences", &["field-opens_at", "column-status"], past.map(row), &[])}
                    <p class="hint">{language.say("series-skipped-hint")}</p>
                </div>
                <aside class="stack">
                    {(it.state == State::Running).then(|| super::next_times(&visit, shop, &it.plan))}
                    <p class="hint"><a href=links::template(shop.id, it.plan.template)>{language.say("series-model")}</a><br />{language.say("series-model-hint")}</p>
                    {(it.state != State::Ended).then(|| end(language))}
                </aside>
            </div>
        }
        .into_any()
    }))
}

fn buttons(language: Language, path: &str, state: State) -> Option<AnyView> {
    let (class, next, key) = match state {
        State::Running => ("button", "paused", "step-pause"),
        State::Paused => ("button primary", "running", "step-resume"),
        State::Ended => return None,
    };
    let buttons = view! {
        <form class="actions" method="post">
            <button class=class name="state" value=next>{language.say(key)}</button>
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
