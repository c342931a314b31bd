//! What happened to an order or a redemption, and the other parts that their pages share.

use dibs_domain::shop::Shop;
use dibs_web::Language;
use jiff::Timestamp;
use leptos::prelude::*;

pub struct Moment {
    pub what: String,
    /// It is `None` for a moment whose time was not stored.
    pub time: Option<Timestamp>,
    /// Who did it, where, or under which reference.
    pub details: Vec<String>,
}

/// Renders moments that are given oldest first, with the latest on top.
pub fn view(language: Language, shop: &Shop, moments: Vec<Moment>) -> AnyView {
    let moment = |Moment { what, time, details }: Moment| {
        let facts =
            Vec::from_iter(time.map(|time| language.time(time, shop)).into_iter().chain(details));
        view! { <li><strong>{what}</strong><span class="hint">{facts.join(" · ")}</span></li> }
    };
    view! {
        <section class="card">
            <h2>{language.say("orders-timeline")}</h2>
            <ol class="orders-timeline">{moments.into_iter().rev().map(moment).collect_view()}</ol>
        </section>
    }
    .into_any()
}

/// Renders a labelled fact for a `pairs` list, as a link if there is a page that the reader may open.
pub fn fact(label: String, text: String, href: Option<String>) -> AnyView {
    let value = match href {
        Some(href) => view! { <a href=href>{text}</a> }.into_any(),
        None => text.into_any(),
    };
    view! { <div><dt>{label}</dt><dd>{value}</dd></div> }.into_any()
}
