//! The merchant's pages for recurring drops.

mod detail;
mod editor;

use axum::{Router, routing::get};
use dibs_domain::{
    series::{Plan, Series, State},
    shop::Shop,
};
use dibs_engine::flows::series::{self, Named};
use dibs_web::{Language, Params, Site, Staff, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{
        links::{self, Place},
        parts,
    },
};

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/shops/{shop}/series", get(list))
        .route("/shops/{shop}/series/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/series/{id}", get(detail::show).post(detail::run))
        .route("/shops/{shop}/series/{id}/edit", get(editor::show_edit).post(editor::save))
}

fn path(it: &Series) -> String {
    format!("{}/series/{}", links::shop(it.shop), it.id)
}

async fn list(visit: Visit, Staff(auth): Staff, Params(place): Params<Place>) -> Outcome {
    let (language, listed) =
        (visit.language, series::list(visit.engine(), &auth, place.page(50)?).await?);
    Ok(super::frame(&visit, "series").await?.render(|| {
        let row = |Named { series: it, name }| {
            let next = (it.state == State::Running).then(|| language.time(it.planned_to, auth.shop()));
            vec![
                view! { <a href=path(&it)>{name}</a> }.into_any(),
                badge(language, it.state),
                in_words(language, &it.plan).into_any(),
                next.unwrap_or_else(|| "–".into()).into_any(),
            ]
        };
        let headings = ["field-template", "column-status", "column-when", "series-next"];
        view! {
            {super::shop_header(language, &auth, "series")}
            <div class="heading">
                <h1>{language.say("series")}</h1>
                <a class="button primary" href=format!("{}/new", visit.uri.path())>{language.say("new-series")}</a>
            </div>
            {parts::listing(&visit, "series", &headings, listed.map(row), &[])}
        }
        .into_any()
    }))
}

fn badge(language: Language, state: State) -> AnyView {
    let tone = match state {
        State::Running => "good",
        State::Paused => "warning",
        State::Ended => "plain",
    };
    parts::badge(tone, language.say(&format!("series-{}", <&str>::from(state))))
}

/// Describes a series' plan, such as "Every weekday at 10:00, 100 coupons, open for 1 hour".
pub(super) fn in_words(language: Language, plan: &Plan) -> String {
    let when = match plan.schedule.as_weekly() {
        None => language.fill("series-cron", &[("cron", plan.schedule.as_str().into())]),
        Some((days, time)) => {
            let names = Vec::from_iter(days.iter().map(<&str>::from));
            let key = match names[..] {
                ["mon", "tue", "wed", "thu", "fri"] => "series-weekdays",
                [_, _, _, _, _, _, _] => "series-daily",
                _ => "series-days",
            };
            let days = Vec::from_iter(names.iter().map(|day| language.say(&format!("day-{day}"))));
            language.fill(
                key,
                &[
                    ("days", language.list(&days).into()),
                    ("time", time.strftime("%H:%M").to_string().into()),
                ],
            )
        }
    };
    let span = language.span(plan.open_minutes * 60);
    language.fill(
        "series-plan",
        &[("when", when.into()), ("count", plan.stock.into()), ("span", span.into())],
    )
}

fn next_times(visit: &Visit, shop: &Shop, plan: &Plan) -> AnyView {
    let language = visit.language;
    let item = |time| {
        let day = shop.time_zone.to_datetime(time).strftime("day-%a").to_string().to_lowercase();
        view! { <li>{format!("{} {}", language.say(&day), language.time(time, shop))}</li> }
    };
    view! {
        <section class="card stack">
            <h2>{language.say("series-next-times")}</h2>
            <ul class="times">{plan.next_times(shop, visit.engine().now()).into_iter().map(item).collect_view()}</ul>
            <p class="hint">{language.zone_note(shop)}</p>
        </section>
    }
    .into_any()
}
