//! A series' plan as the pages show it: in words, and as its next times.

use dibs_domain::{
    series::{Plan, TIMES_SHOWN},
    shop::Shop,
};
use dibs_web::Language;
use jiff::Timestamp;
use leptos::prelude::*;

/// Describes a series' plan, such as "Every weekday at 10:00, 100 coupons, open for 1 hour".
pub fn in_words(language: Language, plan: &Plan) -> String {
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

pub fn next_times(language: Language, shop: &Shop, times: Vec<Timestamp>) -> AnyView {
    let runs_out = times.len() < TIMES_SHOWN;
    let item = |time| {
        let day = shop.time_zone.to_datetime(time).strftime("day-%a").to_string().to_lowercase();
        view! { <li>{format!("{} {}", language.say(&day), language.time(time, shop))}</li> }
    };
    view! {
        <section class="card stack">
            <h2>{language.say("series-next-times")}</h2>
            <ul class="times">{times.into_iter().map(item).collect_view()}</ul>
            {runs_out.then(|| view! { <p>{language.say("series-no-more-times")}</p> })}
            <p class="hint">{language.zone_note(shop)}</p>
        </section>
    }
    .into_any()
}
