//! The mail and texts that a test shop shows in place of sending them.

use dibs_domain::shop::Shop;
use dibs_engine::{
    notify::test_shops::{Content, KEPT_DAYS, MAX_KEPT, TestMessage},
    reports::mailings,
};
use dibs_web::{ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;

use super::heading::heading;
use crate::{
    PageResult, Section,
    kit::{layout::Frame, links::PageQuery, parts},
};

const PAGE_LENGTH: i64 = 20;

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let listed = mailings::shown(&cx.engine().reports, &auth, place.page(PAGE_LENGTH)?).await?;
    Ok(Frame::staff(&cx, &auth, Section::Settings, language.say("test-messages")).render(|| {
        let heading = heading(language, shop.id, "test-messages");
        if !shop.is_test {
            let why = parts::empty(language, "test-messages-real-shop", None);
            return view! { {heading.view()} {why} }.into_any();
        }
        let limits = [("count", MAX_KEPT.into()), ("days", KEPT_DAYS.into())];
        let empty =
            listed.items.is_empty().then(|| parts::empty(language, "test-messages-empty", None));
        let cards = listed.items.into_iter().map(|it| card(&cx, shop, it)).collect_view();
        view! {
            {heading.lead(language.fill("test-messages-lead", &limits)).view()}
            <div class="stack settings-column">
                <p class="hint">{language.say("test-messages-codes")}</p>
                {empty}
                {cards}
                {parts::more(&cx, listed.next, &[])}
            </div>
        }
        .into_any()
    }))
}

/// Renders a message's plain text. A mail's HTML is never put into a page.
fn card(cx: &RequestContext, shop: &Shop, message: TestMessage) -> AnyView {
    let (language, Content { channel, subject, body, .. }) = (cx.language, message.content);
    let to = match (message.recipient.account(), message.username.as_deref()) {
        (Some(id), None) => language.fill("test-message-account", &[("id", id.to_string().into())]),
        (_, name) => language.holder(&message.recipient, name),
    };
    let to =
        language.fill(&format!("test-message-{}", <&str>::from(channel)), &[("to", to.into())]);
    let time = language.brief_time(message.created_at, shop, cx.engine().now());
    let site = format!("{}/", cx.site.settings.public_url);
    let lines = body.split_inclusive('\n').map(|line| with_link(line, &site)).collect_view();
    view! {
        <article class="card stack test-message">
            <div>
                <h2>{subject.unwrap_or_else(|| language.say("test-message-no-subject"))}</h2>
                <p class="hint">{format!("{to} · {time}")}</p>
            </div>
            <p class="test-message-body">{lines}</p>
        </article>
    }
    .into_any()
}

/// Renders a line, in which an address on this site becomes a link. Any other stays text.
fn with_link(line: &str, site: &str) -> AnyView {
    let Some(start) = line.find(site) else { return line.to_owned().into_any() };
    let (before, rest) = line.split_at(start);
    let (url, after) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_graphic()).unwrap_or(rest.len()));
    let text = |part: &str| (!part.is_empty()).then(|| part.to_owned());
    let (before, href, url, after) = (text(before), url.to_owned(), url.to_owned(), text(after));
    view! { {before}<a href=href>{url}</a>{after} }.into_any()
}
