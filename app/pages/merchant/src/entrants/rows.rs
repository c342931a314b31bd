//! The table of entrants, with each one's flags and button.

use dibs_engine::draws::{
    Entrant, ListedState, MAX_COUNTED_ON_NETWORK, RaffleSummary, SharedNetwork,
};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::kit::{form::hidden, links, parts};

/// Renders the entrants. An entry's number is long, so only a search asks for `with_numbers`.
pub fn table(
    cx: &RequestContext,
    raffle: &RaffleSummary,
    entrants: &[Entrant],
    with_numbers: bool,
) -> AnyView {
    let (language, sizes) = (cx.language, &raffle.prize.raffle);
    let mut headings = vec!["entrants-name"];
    headings.extend(sizes.has_sizes().then_some("entrants-size"));
    headings.extend(with_numbers.then_some("column-entry"));
    headings.extend(["entrants-shares", "column-status"]);
    let row = |entrant: &Entrant| {
        let mut cells = vec![language.person(&entrant.name).into_any()];
        cells.extend(sizes.size(entrant.claimable).map(|size| size.to_owned().into_any()));
        cells.extend(with_numbers.then(|| entrant.id.to_string().into_any()));
        cells.extend([flags(cx, entrant), status(language, entrant, raffle.is_closed)]);
        cells
    };
    let table = parts::table(language, "entrants", &headings, entrants.iter().map(row).collect());
    view! { <div class="entrants">{table}</div> }.into_any()
}

/// Renders the button that excludes all of these entrants who are not yet, if there are several.
pub fn exclude_all(language: Language, entrants: &[Entrant]) -> Option<AnyView> {
    let included = entrants.iter().filter(|entrant| !entrant.is_excluded);
    let ids = Vec::from_iter(included.map(|entrant| entrant.id.to_string()));
    let label = language.fill("entrants-exclude-all", &[("count", ids.len().into())]);
    (ids.len() > 1).then(|| button("exclude", &ids.join(" "), label))
}

pub fn network_path(cx: &RequestContext, network: u64) -> String {
    links::with_query(cx.uri.path(), &[("network", &network.to_string())])
}

fn flags(cx: &RequestContext, entrant: &Entrant) -> AnyView {
    let language = cx.language;
    let network = |SharedNetwork { id, entries }| {
        let is_exact = entries < MAX_COUNTED_ON_NETWORK;
        let key = if is_exact { "entrants-network" } else { "entrants-large-network" };
        let text = language.fill(key, &[("count", entries.into())]);
        view! { <a href=network_path(cx, id)>{text}</a> }
    };
    let mailbox = || parts::badge("warning", language.say("entrants-mailbox"));
    view! { {entrant.shares_mailbox.then(mailbox)}" "{entrant.network.map(network)} }.into_any()
}

fn status(language: Language, entrant: &Entrant, is_closed: bool) -> AnyView {
    let command = if entrant.is_excluded { "include" } else { "exclude" };
    let label = language.say(&format!("entrants-{command}"));
    let (tone, key) = match entrant.state {
        _ if entrant.is_excluded => ("warning", "entrants-excluded"),
        None => ("plain", "shopper-entered"),
        Some(ListedState::Won) => ("good", "shopper-won"),
        Some(ListedState::Waiting) => ("plain", "entrants-not-won"),
        Some(ListedState::Lapsed) => ("plain", "draw-lapsed"),
        Some(ListedState::PassedOver) => ("plain", "draw-passed-over"),
    };
    let badge = parts::badge(tone, language.say(key));
    let button = (!is_closed).then(|| button(command, &entrant.id.to_string(), label));
    view! { <div class="actions">{badge}{button}</div> }.into_any()
}

fn button(command: &str, entries: &str, label: String) -> AnyView {
    view! {
        <form method="post">
            {hidden(&[("command", command), ("entries", entries)])}
            <button class="button small">{label}</button>
        </form>
    }
    .into_any()
}
