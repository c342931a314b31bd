//! The status page's warnings and section about the site's certificate.

use dibs_engine::certificates::{self, Failure, Status};
use dibs_web::{Language, RequestContext};
use jiff::Timestamp;
use leptos::prelude::*;

use super::paths::{CERTIFICATE, STATUS};
use crate::{
    PageResult,
    kit::{links, parts},
};

pub(super) async fn retry(cx: RequestContext) -> PageResult {
    certificates::retry_now(&cx.engine().certificates, cx.account_id()?).await?;
    links::go(&format!("{STATUS}#certificate"))
}

pub(super) fn warnings(cx: &RequestContext) -> Vec<String> {
    let Some(it) = certificates::status(&cx.engine().certificates) else { return Vec::new() };
    let language = cx.language;
    let state = match it.expires_at {
        None => Some("certificate-warn-none"),
        Some(time) if time <= cx.engine().now() => Some("certificate-warn-expired"),
        Some(_) if it.is_overdue => Some("certificate-warn-overdue"),
        Some(_) => it.failure.as_ref().map(|_| "certificate-warn-renewal"),
    };
    let why = it.failure.as_ref().map(|failure| cause(language, failure)).unwrap_or_default();
    Vec::from_iter(state.map(|key| language.fill(key, &[("why", why.as_str().into())])))
}

pub(super) fn section(cx: &RequestContext) -> Option<AnyView> {
    let Status { domain, expires_at, failure, next_try_at, can_retry, .. } =
        certificates::status(&cx.engine().certificates)?;
    let (language, now) = (cx.language, cx.engine().now());
    let expiry = |time: Timestamp| match time > now {
        true => from_now(language, now, time),
        false => language.say("certificate-expired"),
    };
    let next = match (&failure, expires_at) {
        (None, Some(_)) => "certificate-renewal",
        _ => "certificate-next-try",
    };
    let facts = vec![
        ("certificate-domain", Some(domain)),
        ("certificate-expires", expires_at.map(expiry)),
        (next, Some(from_now(language, now, next_try_at))),
    ];
    let detail = failure.map(|failure| {
        let text = language.fill("certificate-detail", &[("detail", failure.detail.into())]);
        view! { <p class="hint">{text}</p> }
    });
    let retry = can_retry.then(|| {
        view! {
            <form method="post" action=CERTIFICATE>
                <button class="button">{language.say("certificate-retry")}</button>
            </form>
        }
    });
    let section = view! {
        <section id="certificate" class="stack">
            <div class="heading"><h2>{language.say("certificate")}</h2>{retry}</div>
            {parts::pairs(language, facts)}
            {detail}
        </section>
    };
    Some(section.into_any())
}

fn cause(language: Language, failure: &Failure) -> String {
    language.say(&format!("certificate-cause-{}", <&str>::from(failure.cause)))
}

/// Formats a time to come relative to now, since the installation has no time zone of its own.
fn from_now(language: Language, now: Timestamp, time: Timestamp) -> String {
    let (unit, count) = match time.duration_since(now).as_secs() {
        ..=0 => return language.say("certificate-now"),
        seconds @ 1..7_200 => ("minutes", (seconds + 59) / 60),
        seconds @ 7_200..172_800 => ("hours", seconds / 3_600),
        seconds => ("days", seconds / 86_400),
    };
    language.fill(&format!("certificate-in-{unit}"), &[("count", count.into())])
}
