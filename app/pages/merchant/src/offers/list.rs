//! The page that lists a shop's offers, with its search and its filters.

use dibs_engine::reports::offers::{self, OfferFilter, OfferKind, OfferState};
use dibs_web::{Language, ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::row::row;
use crate::{
    PageResult, Section,
    kit::{
        form::{hidden, options},
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::rows,
    },
    offer_parts::{self, Tab},
};

const OFFERS_A_PAGE: i64 = 50;

/// The filter as the address has it. A kind or a state that is unknown counts as none.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    q: String,
    kind: String,
    state: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Asked { q, kind, state }): QueryParams<Asked>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let filter = OfferFilter { q, kind: kind.parse().ok(), state: state.parse().ok() };
    let page = place.page(OFFERS_A_PAGE)?;
    let listed = offers::list(&cx.engine().reports, &auth, &filter, page).await?;
    let (title, path) = (Section::Offers.label(language), Section::Offers.path(shop.id));
    let is_narrowed = page.after.is_some() || query(&filter).iter().any(|(_, it)| !it.is_empty());

    let frame = Frame::staff(&cx, &auth, Section::Offers, title.clone());
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        let new = format!("{path}/new");
        let list = match (listed.items.is_empty(), is_narrowed) {
            (true, false) => {
                parts::empty(language, "offers-none", Some((new.clone(), "offers-first")))
            }
            (true, true) => {
                parts::empty(language, "offers-none-found", Some((path.clone(), "offers-show-all")))
            }
            (false, _) => {
                rows(title.clone(), listed.items.iter().map(|it| row(&cx, shop, it)).collect())
            }
        };
        let heading = Heading::new(title).main_action(new, Icon::Plus, language.say("offers-new"));
        let filters =
            (is_narrowed || !listed.items.is_empty()).then(|| filters(language, &path, &filter));
        view! {
            {heading.view()}
            {offer_parts::tabs(language, shop.id, Tab::Offers)}
            {filters}
            {list}
            {parts::more(&cx, listed.next, &query(&filter))}
        }
        .into_any()
    }))
}

fn query(filter: &OfferFilter) -> [(&'static str, &str); 3] {
    [
        ("q", filter.q.trim()),
        ("kind", filter.kind.map(<&str>::from).unwrap_or_default()),
        ("state", filter.state.map(<&str>::from).unwrap_or_default()),
    ]
}

/// Renders the search, the choice of kind, and a chip for each state. Each keeps the other two.
fn filters(language: Language, path: &str, filter: &OfferFilter) -> AnyView {
    let [q, kind, state] = query(filter);
    let kinds: Vec<(String, String)> = ["all"]
        .into_iter()
        .chain(OfferKind::iter().map(<&str>::from))
        .map(|name| (name.to_owned(), language.say(&format!("offers-kinds-{name}"))))
        .collect();
    let chip = |chosen: Option<OfferState>| {
        let name: &str = chosen.map(<&str>::from).unwrap_or_default();
        let href = links::with_query(path, &[q, kind, ("state", name)]);
        let text = language.say(&format!("offers-state-{}", chosen.map_or("all", |_| name)));
        let current = (chosen == filter.state).then_some("true");
        view! { <a href=href aria-current=current>{text}</a> }
    };
    let chips = [None].into_iter().chain(OfferState::iter().map(Some)).map(chip).collect_view();
    let (typed, label) = (q.1.to_owned(), language.say("offers-search"));
    view! {
        <form class="filters offers-filters" role="search">
            <input type="search" name="q" value=typed aria-label=label.clone() placeholder=label.clone() />
            <select name="kind" aria-label=language.say("offers-kind")>{options(kinds, kind.1)}</select>
            {filter.state.map(|_| hidden(&[state]))}
            <button class="button">{Icon::Search.view()}<span class="unseen">{language.say("search")}</span></button>
        </form>
        <nav class="chips" aria-label=language.say("column-status")>{chips}</nav>
    }
    .into_any()
}
