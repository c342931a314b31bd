//! A draw's public page: its commitment, its results, and how to verify them.

use dibs_domain::draw::{ENTRIES_KEPT_DAYS, RankedEntry};
use dibs_engine::{
    Paged,
    draws::{self, ListedEntry, ListedState, Progress},
};
use dibs_web::{AtClaimable, QueryParams, RequestContext, claimable_path};
use leptos::prelude::*;

use super::draw::DrawPanel;
use crate::{
    PageResult,
    kit::{heading::Heading, layout::Frame, links::PageQuery, parts},
};

pub(super) async fn show(
    cx: RequestContext,
    AtClaimable(claimable): AtClaimable,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (engine, language, page) = (cx.engine(), cx.language, place.page(100)?);
    let (prize, summary) = (
        draws::prize(&engine.draws, claimable).await?,
        draws::summary(&engine.draws, claimable).await?,
    );
    let (mut mine, mut ranking) = (None, None);
    if let Some(account) = cx.maybe_account_id()? {
        let found = draws::mine(&engine.draws, account, claimable).await?;
        mine = found.filter(|found| found.claimable == claimable);
    }
    let panel = Box::pin(DrawPanel::new(&cx, prize, summary, mine)).await?;
    if summary.result.is_some() && !summary.is_swept {
        ranking = Some(draws::ranking(&engine.draws, claimable, page).await?);
    }
    let prize = &panel.prize;

    let title = language.fill("draw-title", &[("name", prize.name.as_str().into())]);
    let wait_ms = prize.closes_at.as_millisecond() - engine.now().as_millisecond();
    let is_open = summary.progress == Progress::Open && wait_ms > 0;
    let frame = Frame::new(&cx, title.clone()).await?.branded(&prize.shop).public();
    let page = frame.reloading(is_open.then_some(wait_ms / 1_000 + 1)).render(|| {
        let status = if is_open { panel.closing(language) } else { panel.headline(language) };
        let own_entry = panel.mine.as_ref().map(|mine| {
            let text = language.fill("draw-your-entry", &[("entry", mine.id.to_string().into())]);
            view! { <p class="hint">{text}</p> }
        });
        let mut counts = vec![("draw-entries", summary.entries)];
        counts.extend(summary.result.map(|(_, winners)| ("draw-winners", winners)));
        counts.extend(summary.winners_so_far.map(|count| ("draw-winners-so-far", count)));
        counts.extend(summary.excluded.filter(|count| *count > 0).map(|count| ("draw-excluded-count", count)));
        counts.extend(panel.mine.as_ref().and_then(|mine| Some(("draw-your-rank", mine.rank?))));
        view! {
            {Heading::new(title).back(claimable_path(claimable), prize.name.clone()).lead(status).view()}
            {panel.standing(&cx).map(|standing| view! { <div class="card">{standing}</div> })}
            {parts::figures(language, &counts)}
            {own_entry}
            {proof(&cx, &panel)}
            {ranking.map(|ranking| list(&cx, &panel, ranking))}
        }
        .into_any()
    });
    Ok(panel.follow_drawing(&cx, page))
}

fn proof(cx: &RequestContext, DrawPanel { summary, .. }: &DrawPanel) -> AnyView {
    let (language, outcome) = (cx.language, summary.result.map(|(outcome, _)| outcome));
    let hashes = [
        ("draw-commitment", Some(summary.commitment)),
        ("draw-seed", outcome.map(|it| it.seed)),
        ("draw-entries-hash", outcome.map(|it| it.entries_hash)),
    ];
    let hash = |(key, hash): (&str, Option<[u8; 32]>)| {
        let value = match hash {
            Some(hash) => view! { <dd class="hash">{hex::encode(hash)}</dd> }.into_any(),
            None => view! { <dd>{language.say("draw-not-yet")}</dd> }.into_any(),
        };
        view! { <div><dt>{language.say(key)}</dt>{value}</div> }
    };
    let section = |name: &str| {
        view! { <section><h2>{language.say(name)}</h2><p>{language.say(&format!("{name}-text"))}</p></section> }
    };
    let command = format!("dibs verify-draw {}{}", cx.site.settings.public_url, cx.uri.path());
    let (hashes, days) = (hashes.map(hash).collect_view(), [("days", ENTRIES_KEPT_DAYS.into())]);
    if summary.is_swept {
        return view! {
            <p class="notice info">{language.fill("draw-entries-deleted", &days)}</p>
            <dl class="card stack">{hashes}</dl>
        }
        .into_any();
    }
    view! {
        <dl class="card stack">{hashes}</dl>
        {["draw-how", "draw-proves", "draw-cannot", "draw-passing", "draw-excluding"].map(section).collect_view()}
        <details class="fold">
            <summary>{language.say("draw-check")}</summary>
            <div class="stack">
                <p>{language.say("draw-check-text")}</p>
                <p class="hash">{command}</p>
                <p class="hint">{language.say("draw-formula")}</p>
                <p class="hint">{language.fill("draw-entries-kept", &days)}</p>
            </div>
        </details>
    }
    .into_any()
}

fn list(cx: &RequestContext, panel: &DrawPanel, ranking: Paged<ListedEntry>) -> AnyView {
    let language = cx.language;
    let row = |ListedEntry { first: RankedEntry { id, rank, won }, state, is_excluded }| {
        let is_mine = panel.mine.as_ref().is_some_and(|mine| mine.id == id);
        let since = match state {
            _ if is_excluded => Some(("plain", "draw-excluded")),
            ListedState::Won if !won => Some(("good", "draw-won-since")),
            ListedState::Lapsed if !won => Some(("plain", "draw-won-since-lapsed")),
            ListedState::Lapsed => Some(("plain", "draw-lapsed")),
            ListedState::PassedOver => Some(("plain", "draw-passed-over")),
            ListedState::Won | ListedState::Waiting => None,
        };
        let badges = view! {
            {(won && !is_excluded).then(|| parts::badge("good", language.say("draw-won")))}" "
            {since.map(|(tone, key)| parts::badge(tone, language.say(key)))}" "
            {is_mine.then(|| parts::badge("info", language.say("draw-you")))}
        };
        vec![language.count(rank).into_any(), id.to_string().into_any(), badges.into_any()]
    };
    let headings = ["column-rank", "column-entry", "column-result"];
    view! {
        <section class="ranking">
            <h2>{language.say("draw-list")}</h2>
            <p class="hint">{language.say("draw-list-lead")}</p>
            {parts::listing(cx, "draw-list", &headings, ranking.map(row), &[])}
        </section>
    }
    .into_any()
}
