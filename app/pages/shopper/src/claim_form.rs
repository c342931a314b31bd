//! Code that the pages of drops and offers share: the `Grab` island's initial state, and the
//! handling of a claim whose outcome is unknown.

use axum::{http::header::REFRESH, response::Response};
use dibs_domain::{
    guards::Guards,
    id::{AccountId, ClaimableId},
    refusal::{Code, Reason, Refusal},
    shop::Shop,
};
use dibs_engine::Error;
use dibs_islands::grab::{Live, Start, Window, Words};
use dibs_web::{Language, Problem, RequestContext, claimable_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::hidden, layout::Frame, links},
};

/// How often a page without the wasm looks again, while its shopper can only wait.
const LOOK_AGAIN_SECONDS: i64 = 30;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub ticket: String,
    pub quantity: String,
}

/// Describes a claim that was posted without the wasm, and was refused or failed.
pub struct FailedClaim {
    pub problem: Problem,
    /// The posted form, kept if the outcome is unknown, since the retry must use the same ticket.
    unsure: Option<Posted>,
}

impl FailedClaim {
    pub fn of(cx: &RequestContext, error: &Error, posted: Posted) -> Self {
        let unsure = error.is_transient().then_some(posted);
        Self { problem: cx.problem(error), unsure }
    }

    /// Falls back to a bare retry form if the page failed to render and the claim's outcome is
    /// unknown, so that the ticket survives a MySQL outage.
    pub fn or_retry_form(&self, cx: &RequestContext, page: PageResult) -> PageResult {
        page.or_else(|failure| {
            self.unsure.as_ref().map(|posted| self.ask_again(cx, posted)).ok_or(failure)
        })
    }

    fn ask_again(&self, cx: &RequestContext, posted: &Posted) -> Response {
        let (language, title) = (cx.language, cx.language.say("trouble"));
        Frame::bare(&cx.site, language, cx.uri.path(), title.clone())
            .refused(Some(&self.problem))
            .render(|| {
                view! {
                    <form class="empty" method="post">
                        <h1>{title}</h1>
                        <p>{language.say("grab-unsure")}</p>
                        {hidden(&[("ticket", &posted.ticket), ("quantity", &posted.quantity)])}
                        <button class="button primary big">{language.say("grab-again")}</button>
                    </form>
                }
                .into_any()
            })
    }
}

/// Builds the `Grab` island's initial state, as a signed-out visitor gets it.
pub fn start(
    cx: &RequestContext,
    claimable: ClaimableId,
    live: Live,
    failed_claim: Option<&FailedClaim>,
) -> Start {
    let sign_in =
        if matches!(claimable, ClaimableId::Drop(_)) { "grab-sign-in" } else { "buy-sign-in" };
    let unsure = failed_claim.and_then(|failed_claim| failed_claim.unsure.as_ref());
    Start {
        target: claimable.into(),
        path: claimable_path(claimable),
        held: 0,
        is_draw: false,
        live,
        detour: Some((links::sign_in(cx.uri.path()), cx.language.say(sign_in))),
        is_unsure: unsure.is_some(),
        ticket: unsure.map(|posted| posted.ticket.clone()),
        quantity: unsure.map_or("1", |posted| &posted.quantity).into(),
        wins: Vec::new(),
        notice: failed_claim.map(|failed_claim| failed_claim.problem.detail.clone()),
    }
}

/// Returns a signed-in shopper's account and the result of `look_up` for it. In an outage the page
/// still renders, with a notice that says why their wins are missing.
/// Unless the visitor is signed out, it also replaces the sign-in link with the button.
pub async fn load_for_shopper<T, F: Future<Output = dibs_engine::Result<T>>>(
    cx: &RequestContext,
    start: &mut Start,
    look_up: impl FnOnce(AccountId) -> F,
) -> dibs_engine::Result<Option<(AccountId, T)>> {
    let found = async {
        let account = cx.account_id()?;
        Ok::<_, Error>((account, look_up(account).await?))
    };
    let found = match found.await {
        Err(error) if error.code() == Some(Code::Unauthenticated) => return Ok(None),
        Err(error) if error.code() == Some(Code::Busy) => {
            start.notice.get_or_insert_with(|| cx.language.say("grab-outage"));
            None
        }
        found => Some(found?),
    };
    start.detour = None;
    Ok(found)
}

/// Puts a new ticket in the form. If the shopper must first verify their email address, a link for
/// that replaces the button.
pub fn set_ticket(cx: &RequestContext, start: &mut Start, ticket: dibs_engine::Result<String>) {
    match ticket {
        _ if start.ticket.is_some() => {}
        Err(Error::Refused(Refusal { reason: Some(Reason::VerifiedOnly), .. })) => {
            start.detour = Some(("/account".into(), cx.language.say("grab-verify")));
        }
        ticket => start.ticket = ticket.ok(),
    }
}

pub fn guard_facts(language: Language, guards: Guards) -> impl Iterator<Item = String> {
    guards.names().map(move |name| language.say(&format!("guard-{name}")))
}

/// Builds the page's frame, in the shop's branding.
pub async fn frame(
    cx: &RequestContext,
    title: String,
    shop: &Shop,
    start: &Start,
    failed_claim: Option<&FailedClaim>,
) -> dibs_engine::Result<Frame> {
    let frame = Frame::new(cx, title).await?.branded(shop).public().with_islands();
    Ok(frame
        .reloading(reload_seconds(start, cx.engine().now().as_millisecond()))
        .refused(failed_claim.map(|failed_claim| &failed_claim.problem)))
}

/// Returns how soon a page without the wasm must reload to stay true, if it must at all.
fn reload_seconds(start: &Start, now_ms: i64) -> Option<i64> {
    // A reload would lose the ticket, which may have won.
    if start.is_unsure {
        return None;
    }
    let until = |time_ms: i64| (time_ms - now_ms).max(0) / 1_000 + 1;
    let wants_one = start.held < start.live.per_person;
    let change = match start.live.window {
        Window::OpensAtMs(opening_ms) => Some(until(opening_ms)),
        Window::Open | Window::Paused if start.is_draw => Some(LOOK_AGAIN_SECONDS),
        Window::Open if wants_one && start.live.remaining == 0 => Some(LOOK_AGAIN_SECONDS),
        Window::Paused if wants_one => Some(LOOK_AGAIN_SECONDS),
        _ => None,
    };
    let lapses = start.wins.iter().filter_map(|won| won.lapses_ms);
    lapses.filter(|time_ms| *time_ms > now_ms).map(until).chain(change).min()
}

/// Makes every browser reload the page after this many seconds, whether or not it runs the wasm.
pub fn refreshing(mut page: Response, seconds: i64) -> Response {
    if page.status().is_success() {
        page.headers_mut().insert(REFRESH, seconds.into());
    }
    page
}

/// Returns the `Grab` island's labels for a drop. Offers and draws override some of them.
pub fn words(language: Language) -> Words {
    Words {
        grab: language.say("grab"),
        grab_another: language.say("grab-another"),
        working: language.say("grab-working"),
        retrying: language.say("grab-retrying"),
        unsure: language.say("grab-unsure"),
        won: language.say("grab-won"),
        show: language.say("grab-show"),
        opens_in: language.say("grab-opens-in"),
        days: language.say("grab-days"),
        upcoming: language.say("grab-upcoming"),
        open: language.say("grab-open"),
        paused: language.say("code-paused"),
        closed: language.say("code-closed"),
        sold_out: language.say("code-sold_out"),
        at_limit: language.say("shopper-had-all"),
        next_step: language.say("shopper-use-coupon"),
        qr: Some(language.say("coupon-qr")),
        quantity: None,
    }
}
