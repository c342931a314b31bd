//! Small pieces that several pages share.

use dibs_domain::{
    claim::Stock,
    coupon::Status,
    template::{Phase, Template},
};
use dibs_web::{Language, Visit};
use leptos::prelude::*;
use qrcode::{QrCode, render::svg};

use super::links;

/// Always dark on light, which is what scanners expect.
pub fn qr_code(content: &str, label: String) -> AnyView {
    let image = QrCode::new(content).map(|code| code.render::<svg::Color>().build());
    let image = image.unwrap_or_default();
    let element = image.find("<svg").map(|start| image[start..].to_owned());
    view! { <div class="qr" role="img" aria-label=label inner_html=element></div> }.into_any()
}

pub fn badge(tone: &str, text: String) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text}</span> }.into_any()
}

pub fn phase_badge(visit: &Visit, template: &Template, stock: Stock) -> AnyView {
    let (tone, name) = match template.phase(visit.engine().now()) {
        Phase::Open if stock.remaining() == 0 => ("warning", "sold-out"),
        phase @ Phase::Open => ("good", phase.into()),
        phase @ Phase::Upcoming => ("info", phase.into()),
        phase @ Phase::Paused => ("warning", phase.into()),
        phase => ("plain", phase.into()),
    };
    badge(tone, visit.language.say(&format!("phase-{name}")))
}

pub fn status_badge(language: Language, status: Status) -> AnyView {
    let tone = if status == Status::Unused { "good" } else { "plain" };
    badge(tone, language.say(&format!("status-{}", <&str>::from(status))))
}

/// A link to the next page of a list, keeping the rest of the query.
pub fn more(visit: &Visit, next: Option<u64>, query: &[(&str, &str)]) -> AnyView {
    let link = next.map(|after| {
        let after = after.to_string();
        let href = links::with_query(visit.uri.path(), &[query, &[("after", &after)]].concat());
        view! { <p class="more"><a class="button" href=href rel="next">{visit.language.say("more")}</a></p> }
    });
    link.into_any()
}

/// Says why a list is empty, and offers the way to fill it.
pub fn empty(language: Language, key: &str, action: Option<(String, &str)>) -> AnyView {
    let action = action.map(|(href, label)| {
        view! { <a class="button primary" href=href>{language.say(label)}</a> }
    });
    view! { <div class="empty card"><p>{language.say(key)}</p>{action}</div> }.into_any()
}

pub fn tabs(label: String, tabs: Vec<(String, String, bool)>) -> AnyView {
    let tab = |(href, text, is_current): (String, String, bool)| {
        view! { <a href=href aria-current=is_current.then_some("page")>{text}</a> }
    };
    view! { <nav class="tabs" aria-label=label>{tabs.into_iter().map(tab).collect_view()}</nav> }
        .into_any()
}

/// The headings are message keys. It scrolls sideways on a phone.
pub fn table(
    language: Language,
    caption: &str,
    headings: &[&str],
    rows: Vec<Vec<AnyView>>,
) -> AnyView {
    let heading = |key: &&str| view! { <th scope="col">{language.say(key)}</th> };
    let row = |cells: Vec<AnyView>| {
        view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    view! {
        <div class="table" role="region" tabindex="0" aria-label=language.say(caption)>
            <table>
                <thead><tr>{headings.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn terms(language: Language, terms: &str) -> AnyView {
    let section = || view! { <section><h2>{language.say("terms")}</h2><p class="terms">{terms.to_owned()}</p></section> };
    (!terms.is_empty()).then(section).into_any()
}

/// Each a message key and its count.
pub fn figures(language: Language, counts: &[(&str, u32)]) -> AnyView {
    let figure = |(key, count): &(&str, u32)| {
        view! { <div><dt>{language.say(key)}</dt><dd>{language.count(*count)}</dd></div> }
    };
    view! { <dl class="figures">{counts.iter().map(figure).collect_view()}</dl> }.into_any()
}
