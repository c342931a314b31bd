//! Bar charts of two figures over time. They are inline SVG shapes, so they take the page's fonts
//! and its light or dark colours.

use dibs_domain::shop::Shop;
use dibs_engine::reports::dashboard::Figures;
use dibs_web::Language;
use jiff::civil::Date;
use leptos::prelude::*;

/// In a period with more days than this, each bar is a week.
const MAX_BARS: usize = 92;

pub fn coupons(language: Language, days: &[(Date, Figures)]) -> AnyView {
    let show = |count: i64| language.count(count.unsigned_abs());
    chart(language, ["count-issued", "count-redeemed"], days, |it| [it.issued, it.redeemed], show)
}

pub fn money(language: Language, shop: &Shop, days: &[(Date, Figures)]) -> AnyView {
    let show = |amount| shop.currency.show(amount);
    chart(language, ["figure-discount", "figure-sales"], days, |it| [it.discount, it.sales], show)
}

fn chart(
    language: Language,
    keys: [&str; 2],
    days: &[(Date, Figures)],
    pick: fn(Figures) -> [i64; 2],
    show: impl Fn(i64) -> String,
) -> AnyView {
    let (names, span) =
        (keys.map(|key| language.say(key)), if days.len() > MAX_BARS { 7 } else { 1 });
    let sum = |days: &[(Date, Figures)]| {
        days.iter().fold(Figures::default(), |sum, (_, it)| sum.plus(*it))
    };
    let bars = Vec::from_iter(days.chunks(span).map(|days| (days[0].0, pick(sum(days)))));
    let top = bars.iter().flat_map(|(_, pair)| *pair).max().unwrap_or(0);
    let date = |day: Date| day.strftime(&language.say("format-date")).to_string();
    let told =
        |pair: [i64; 2]| format!("{} {}, {} {}", names[0], show(pair[0]), names[1], show(pair[1]));
    let pair = |(place, (day, values)): (usize, &(Date, [i64; 2]))| {
        let bar = |side: usize| {
            let height = values[side] as f64 * 100.0 / top.max(1) as f64;
            let (x, class) = (place * 10 + 1 + side * 4, ["first", "second"][side]);
            format!(
                r#"<rect class="{class}" x="{x}" y="{:.1}" width="4" height="{height:.1}"/>"#,
                100.0 - height
            )
        };
        let title =
            html_escape::encode_text(&format!("{}: {}", date(*day), told(*values))).into_owned();
        format!(
            r#"<g><title>{title}</title><rect x="{}" width="10" height="100"/>{}{}</g>"#,
            place * 10,
            bar(0),
            bar(1)
        )
    };
    let shapes = String::from_iter(bars.iter().enumerate().map(pair));
    let image = format!(
        r#"<svg viewBox="0 0 {} 100" preserveAspectRatio="none">{shapes}</svg>"#,
        bars.len() * 10
    );
    view! {
        <figure class="card chart">
            <figcaption class="actions">
                <span class="key first">{names[0].clone()}</span>
                <span class="key second">{names[1].clone()}</span>
                <span class="hint">{language.say(if span == 1 { "chart-daily" } else { "chart-weekly" })}</span>
            </figcaption>
            <p class="hint">{show(top)}</p>
            <div role="img" aria-label=told(pick(sum(days))) inner_html=image></div>
            <p class="row">{[days.first(), days.last()].map(|end| view! { <span>{end.map(|(day, _)| date(*day))}</span> }).collect_view()}</p>
        </figure>
    }
    .into_any()
}
