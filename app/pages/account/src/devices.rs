//! The page that lists an account's sessions, which it calls devices, and ends them.

use dibs_engine::identity::sessions::{self, SessionDetails};
use dibs_web::{FormBody, Language, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::hidden, heading::Heading, links::PageQuery, parts},
    next::Next,
};

const PATH: &str = "/account/sessions";
/// The value of `session` that stands for all but the caller's own.
const OTHERS: &str = "others";
/// The time of last use is too rough to tell anything more recent than this apart.
const RECENT_HOURS: i64 = 2;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Ending {
    session: String,
}

/// Renders the section of the settings page.
pub fn section(language: Language, next: &Next) -> AnyView {
    view! {
        <section class="card stack">
            <h2>{language.say("devices")}</h2>
            <div class="actions"><a class="button" href=next.carried_to(PATH)>{language.say("devices-see")}</a></div>
        </section>
    }
    .into_any()
}

pub async fn show(cx: RequestContext, QueryParams(place): QueryParams<PageQuery>) -> PageResult {
    let (language, next) = (cx.language, Next::of(&cx));
    let all = sessions::list(&cx.engine().identity, cx.account_id()?, cx.session_id()).await?;
    let limit = language.fill("devices-limit", &[("max", sessions::MAX_PER_ACCOUNT.into())]);
    let frame = next.frame(&cx, language.say("devices")).await?;
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        let action = next.carried_to(PATH);
        let items = Vec::from_iter(all.iter().map(|session| item(&cx, &action, session)));
        let end_others = all.iter().any(|session| !session.current).then(|| {
            parts::confirmed(language, "devices-end-others", action, &[("session", OTHERS)])
        });
        let heading = Heading::new(language.say("devices")).lead(language.say("devices-lead"));
        view! {
            {heading.back(next.carried_to("/account"), language.say("menu-account")).view()}
            <ul class="card devices">{items}</ul>
            {end_others}
            <p class="hint">{limit}</p>
        }
        .into_any()
    }))
}

pub async fn end(cx: RequestContext, FormBody(ending): FormBody<Ending>) -> PageResult {
    let (identity, account, next) = (&cx.engine().identity, cx.account_id()?, Next::of(&cx));
    if ending.session == OTHERS {
        sessions::end_all_but(identity, account, cx.session_id()).await?;
        return next.done(PATH, "devices-ended");
    }
    sessions::end_listed(identity, account, &ending.session).await?;
    next.done(PATH, "device-ended")
}

fn item(cx: &RequestContext, action: &str, session: &SessionDetails) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let began = language.ago(now, session.began_at);
    let seen = if session.current {
        language.say("device-in-use")
    } else if now.duration_since(session.last_seen_at).as_hours() < RECENT_HOURS {
        language.fill("device-seen-lately", &[("hours", RECENT_HOURS.into())])
    } else {
        language.fill("device-seen", &[("ago", language.ago(now, session.last_seen_at).into())])
    };
    let control = if session.current {
        parts::badge("good", language.say("device-current"))
    } else {
        view! {
            <form method="post" action=action.to_owned()>
                {hidden(&[("session", session.id.as_str())])}
                <button class="button small">{language.say("device-end")}</button>
            </form>
        }
        .into_any()
    };
    view! {
        <li>
            <div>
                <strong>{name(language, session)}</strong>
                <p class="hint">{language.fill("device-began", &[("ago", began.into())])}</p>
                <p class="hint">{seen}</p>
            </div>
            {control}
        </li>
    }
    .into_any()
}

/// Names a session, as "Chrome on Android". A few browsers have another name in Chinese.
fn name(language: Language, session: &SessionDetails) -> String {
    let browser = session.browser.as_deref().map(|browser| {
        let key = format!("browser-{}", browser.to_lowercase().replace(' ', "-"));
        language.try_say(&key).unwrap_or_else(|| browser.to_owned())
    });
    match (browser, session.platform.clone()) {
        (Some(browser), Some(platform)) => language
            .fill("device-name", &[("browser", browser.into()), ("platform", platform.into())]),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => language.say("device-unknown"),
    }
}
