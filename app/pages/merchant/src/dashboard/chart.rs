//! Bar charts over time. Only the bars are SVG, sized in percentages, and all text is HTML, so it
//! is the same size at any width. Pointing at a bar or touching it shows its values, and a table
//! under the chart has them all.

use dibs_domain::shop::Shop;
use dibs_engine::reports::dashboard::Figures;
use dibs_web::Language;
use jiff::civil::Date;
use leptos::prelude::*;

use super::{filter, headline::Measure};

/// Days become weeks, and weeks months, where there would be more bars than this.
const MAX_BARS: usize = 31;
/// The vertical axis has at most this many steps.
const MAX_STEPS: u64 = 4;
const SERIES_CLASSES: [&str; 2] = ["first", "second"];

/// A day, a week or a month.
struct Bar {
    from: Date,
    until: Date,
    figures: Figures,
}

/// Renders the chart of money and the chart of coupons, each only if it has a bar.
pub fn pair(
    language: Language,
    shop: &Shop,
    days: &[(Date, Figures)],
    has_issues: bool,
) -> AnyView {
    let (unit, groups): (_, Vec<&[(Date, Figures)]>) = match days.len() {
        count if count <= MAX_BARS => ("chart-daily", days.chunks(1).collect()),
        // Weeks are counted back from the end, so that the latest is a whole one.
        count if count <= MAX_BARS * 7 => ("chart-weekly", days.rchunks(7).rev().collect()),
        _ => ("home-monthly", days.chunk_by(|a, b| a.0.month() == b.0.month()).collect()),
    };
    let bars = Vec::from_iter(groups.into_iter().map(|days| Bar {
        from: days[0].0,
        until: days[days.len() - 1].0,
        figures: days.iter().fold(Figures::default(), |sum, (_, it)| sum.plus(*it)),
    }));
    let chart = |measures: &[Measure]| {
        chart(language, shop, &Measure::available(measures, has_issues), &bars, unit)
    };
    let has_money =
        bars.iter().any(|bar| bar.figures.all_sales() > 0 || bar.figures.net_discount > 0);
    let has_coupons = bars.iter().any(|bar| bar.figures.issued > 0 || bar.figures.redeemed > 0);
    view! {
        <div class="home-charts">
            {has_money.then(|| chart(&[Measure::Sales, Measure::Discount]))}
            {has_coupons.then(|| chart(&[Measure::Redeemed, Measure::Issued]))}
        </div>
    }
    .into_any()
}

fn chart(
    language: Language,
    shop: &Shop,
    measures: &[Measure],
    bars: &[Bar],
    unit: &str,
) -> AnyView {
    let size = |measure: Measure, bar: &Bar| measure.of(&bar.figures).unwrap_or(0).max(0) as u64;
    let sizes = bars.iter().flat_map(|bar| measures.iter().map(move |it| size(*it, bar)));
    let (step, steps) = scale(sizes.max().unwrap_or(0));
    let is_money = measures.iter().any(|measure| measure.is_money());
    let tick = |index: u64| {
        let amount = i64::try_from(step.saturating_mul(index)).unwrap_or(i64::MAX);
        let text =
            if is_money { shop.currency.show(amount) } else { language.count(amount as u64) };
        view! { <span>{text}</span> }
    };
    let told = |measure: &Measure, bar: &Bar| {
        format!("{} {}", language.say(measure.key()), measure.show(language, shop, &bar.figures))
    };
    let column = |bar: &Bar| {
        let width = 80 / measures.len();
        let shape = |(place, measure): (usize, &Measure)| {
            let height = size(*measure, bar) as f64 * 100.0 / (step as f64 * steps as f64);
            let (x, y) = (format!("{}%", 10 + place * width), format!("{:.2}%", 100.0 - height));
            let (width, height) = (format!("{width}%"), format!("{height:.2}%"));
            view! { <rect class=SERIES_CLASSES[place] x=x y=y width=width height=height rx="1"></rect> }
        };
        let values = Vec::from_iter(measures.iter().map(|it| told(it, bar))).join(" · ");
        view! {
            <div class="chart-bar" tabindex="-1">
                <svg>{measures.iter().enumerate().map(shape).collect_view()}</svg>
                <p><strong>{filter::span(language, bar.from, bar.until)}</strong>{values}</p>
            </div>
        }
    };
    let key = |(measure, class): (&Measure, &str)| {
        view! { <span class=format!("chart-key {class}")>{language.say(measure.key())}</span> }
    };
    let format =
        language.say(if unit == "home-monthly" { "home-format-month" } else { "home-format-day" });
    let mut marked = vec![0, bars.len() / 2, bars.len() - 1];
    marked.dedup();
    let mark =
        |place: usize| view! { <span>{bars[place].from.strftime(&format).to_string()}</span> };
    view! {
        <figure class="card chart">
            <figcaption>
                {measures.iter().zip(SERIES_CLASSES).map(key).collect_view()}
                <span class="hint">{language.say(unit)}</span>
            </figcaption>
            <div class="chart-plot" aria-hidden="true">
                <div class="chart-axis">{(0..=steps).rev().map(tick).collect_view()}</div>
                <div class="chart-lines">{(0..=steps).map(|_| view! { <span></span> }).collect_view()}</div>
                <div class="chart-bars">{bars.iter().map(column).collect_view()}</div>
                <div class="chart-dates">{marked.into_iter().map(mark).collect_view()}</div>
            </div>
            {table(language, shop, measures, bars)}
        </figure>
    }
    .into_any()
}

fn table(language: Language, shop: &Shop, measures: &[Measure], bars: &[Bar]) -> AnyView {
    let heading = |measure: &Measure| view! { <th scope="col">{language.say(measure.key())}</th> };
    let row = |bar: &Bar| {
        let cell = |it: &Measure| view! { <td>{it.show(language, shop, &bar.figures)}</td> };
        view! {
            <tr>
                <th scope="row">{filter::span(language, bar.from, bar.until)}</th>
                {measures.iter().map(cell).collect_view()}
            </tr>
        }
    };
    view! {
        <details class="chart-values">
            <summary>{language.say("home-values")}</summary>
            <table>
                <thead><tr><th scope="col">{language.say("column-day")}</th>{measures.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{bars.iter().rev().map(row).collect_view()}</tbody>
            </table>
        </details>
    }
    .into_any()
}

/// Returns a round step for the vertical axis, and how many of them reach `highest`.
fn scale(highest: u64) -> (u64, u64) {
    let mut round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let step = round.find(|step| highest.div_ceil(*step) <= MAX_STEPS).unwrap_or(highest);
    (step, highest.div_ceil(step).max(1))
}
