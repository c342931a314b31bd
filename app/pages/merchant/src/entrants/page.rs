//! The page of a draw's entrants, with its filters.

use dibs_domain::{
    id::{Campaign, EntryId, StockId},
    refusal::Code,
};
use dibs_engine::{
    Page,
    draws::{self, EntrantFilter, RaffleSummary},
    reports::offers::OfferRecord,
    shops::ManagerAuth,
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::rows;
use crate::{
    PageResult, Section,
    kit::{form::Form, heading::Heading, layout::Frame, links, parts},
    paths,
};

const PAGE_LENGTH: i64 = 50;

/// Holds the page's query. Its forms post to the same address, so a command keeps the place.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    q: String,
    network: String,
    only: String,
    after: Option<u64>,
    done: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
    /// The entries' ids, with spaces between them.
    entries: String,
}

impl Place {
    fn filter(&self) -> [(&str, &str); 3] {
        [("q", &self.q), ("network", &self.network), ("only", &self.only)]
    }
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<StockId>,
    QueryParams(place): QueryParams<Place>,
) -> PageResult {
    page(&cx, &auth, id, &place, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<StockId>,
    QueryParams(place): QueryParams<Place>,
    FormBody(Posted { command, entries }): FormBody<Posted>,
) -> PageResult {
    let ids: Option<Vec<EntryId>> = entries.split_whitespace().map(|id| id.parse().ok()).collect();
    let outcome = match (&*command, ids) {
        ("exclude" | "include", Some(ids)) => {
            draws::set_excluded(&cx.engine().draws, &auth, id, &ids, command == "exclude").await
        }
        _ => Err(Code::Invalid.into()),
    };
    if let Err(error) = outcome {
        let (place, problem) = (Place { done: None, ..place }, cx.problem(&error));
        return page(&cx, &auth, id, &place, Some(&problem)).await;
    }
    let after = place.after.map(|after| after.to_string()).unwrap_or_default();
    let done = format!("entry-{command}");
    let mut query = place.filter().to_vec();
    query.extend([("after", after.as_str()), ("done", done.as_str())]);
    links::go(&links::with_query(cx.uri.path(), &query))
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: StockId,
    place: &Place,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, engine) = (cx.language, cx.engine());
    let raffle = draws::raffle_summary(&engine.draws, auth, id).await?;
    let filter = EntrantFilter::parse(&place.q, &place.network, &place.only)?;
    let page = Page::new(place.after, Some(PAGE_LENGTH))?;
    let listed = draws::list_entrants(&engine.draws, auth, id, &filter, page).await?;

    let frame = Frame::staff(cx, auth, Section::Offers, language.say("entrants"));
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let counts = [("draw-entries", raffle.entries), ("entrants-excluded", raffle.excluded)];
        let is_on_network = matches!(filter, EntrantFilter::Network(_));
        let is_search = matches!(filter, EntrantFilter::Named(_));
        let list = match (&filter, listed.next) {
            _ if !listed.items.is_empty() => rows::table(cx, &raffle, &listed.items, is_search),
            _ if raffle.is_swept => parts::empty(language, "entrants-deleted", None),
            (_, Some(_)) => parts::empty(language, "entrants-none-so-far", None),
            (EntrantFilter::All, _) => parts::empty(language, "entrants-empty", None),
            (EntrantFilter::Named(_), _) => parts::empty(language, "entrants-not-found", None),
            _ => parts::empty(language, "entrants-none", None),
        };
        view! {
            {heading(cx, &raffle)}
            {Form { language, problem }.alert()}
            {parts::figures(language, &counts)}
            {tabs(cx, &filter)}
            {parts::search(language, "entrants-search", &place.q)}
            <p class="hint">{language.say("entrants-flags")}</p>
            {(is_on_network && !raffle.is_closed).then(|| rows::exclude_all(language, &listed.items))}
            {list}
            {parts::more(cx, listed.next, &place.filter())}
        }
        .into_any()
    }))
}

fn heading(cx: &RequestContext, RaffleSummary { prize, is_closed, .. }: &RaffleSummary) -> AnyView {
    let (language, shop, campaign) = (cx.language, &prize.shop, prize.raffle.campaign);
    let record = match campaign {
        Campaign::Drop(_) => OfferRecord::Template,
        Campaign::Sale(_) => OfferRecord::FlashSale,
    };
    let lead = match *is_closed {
        true => language.say("entrants-closed"),
        false => language.zoned("entrants-open", language.end(prize.closes_at, shop), shop),
    };
    let back = paths::offer(shop.id, record, campaign.id());
    Heading::new(language.say("entrants"))
        .back(back, prize.name_without_size.clone())
        .lead(lead)
        .view()
}

fn tabs(cx: &RequestContext, filter: &EntrantFilter) -> AnyView {
    let tab = |only: &str, label: &str, shown: EntrantFilter| {
        let href = links::with_query(cx.uri.path(), &[("only", only)]);
        (href, cx.language.say(label), *filter == shown)
    };
    let mut tabs = vec![
        tab("", "entrants-all", EntrantFilter::All),
        tab("flagged", "entrants-flagged", EntrantFilter::Flagged),
        tab("excluded", "entrants-excluded", EntrantFilter::Excluded),
    ];
    if let EntrantFilter::Network(id) = filter {
        tabs.push((rows::network_path(cx, *id), cx.language.say("entrants-one-network"), true));
    }
    parts::tabs(cx.language.say("entrants"), tabs)
}
