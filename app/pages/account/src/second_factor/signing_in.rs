//! The second step of signing in, to which every other way of signing in leads on.

use axum::{
    http::{HeaderMap, header::SET_COOKIE},
    response::{AppendHeaders, IntoResponse},
};
use dibs_domain::refusal::Reason;
use dibs_engine::Error;
use dibs_web::{FormBody, Problem, QueryParams, RequestContext, second_factor};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::Form, links},
    next::Next,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    code: String,
    /// This is `None` unless it was the form for a recovery code that was posted.
    recovery_code: Option<String>,
}

pub async fn show(
    cx: RequestContext,
    QueryParams(next): QueryParams<Next>,
    headers: HeaderMap,
) -> PageResult {
    match second_factor::token_in(&headers) {
        Some(_) => page(&cx, &next, &Typed::default(), None).await,
        None => without_token(&cx, &next).await,
    }
}

pub async fn submit(
    cx: RequestContext,
    QueryParams(next): QueryParams<Next>,
    headers: HeaderMap,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    let Some(token) = second_factor::token_in(&headers) else {
        return without_token(&cx, &next).await;
    };
    let code = typed.recovery_code.as_deref().unwrap_or(&typed.code);
    match cx.sign_in_by_second_factor(&token, code).await {
        Ok((account, session)) => {
            let removal = second_factor::removal_cookie(&cx.site);
            let cookies = AppendHeaders([(SET_COOKIE, session), (SET_COOKIE, removal)]);
            // The cookie must arrive even if the look-up of where to go fails.
            Ok((cookies, next.follow(&cx, account).await).into_response())
        }
        Err(error) if has_ended(&error) => ended(&cx, &next, Some(&cx.problem(&error))).await,
        Err(error) => page(&cx, &next, &typed, Some(&cx.problem(&error))).await,
    }
}

fn has_ended(error: &Error) -> bool {
    matches!(error, Error::Refused(refusal) if refusal.reason == Some(Reason::SignInEnded))
}

/// Leads on someone who has finished signing in, and has come here by Back or in a second tab.
async fn without_token(cx: &RequestContext, next: &Next) -> PageResult {
    match cx.account_id() {
        Ok(account) => next.follow(cx, account).await,
        Err(_) => ended(cx, next, None).await,
    }
}

async fn ended(cx: &RequestContext, next: &Next, problem: Option<&Problem>) -> PageResult {
    let (language, again) = (cx.language, links::sign_in(&next.next));
    Ok(next.frame(cx, language.say("factor")).await?.refused(problem).render(|| {
        view! {
            <h1>{language.say("factor")}</h1>
            <section class="card stack">
                <p>{language.say("reason-sign_in_ended")}</p>
                <a class="button primary" href=again>{language.say("sign-in")}</a>
            </section>
        }
        .into_any()
    }))
}

async fn page(
    cx: &RequestContext,
    next: &Next,
    typed: &Typed,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, is_recovery) = (cx.language, typed.recovery_code.is_some());
    let by_app = Form { language, problem: problem.filter(|_| !is_recovery) };
    let by_recovery = Form { language, problem: problem.filter(|_| is_recovery) };
    let recovery_code = typed.recovery_code.as_deref().unwrap_or_default();
    Ok(next.frame(cx, language.say("factor")).await?.refused(problem).render(|| {
        let code = by_app.field("code", "factor-app-code", "").keypad("numeric");
        let code = if is_recovery { code } else { code.focused() };
        let recovery = by_recovery.field("recovery_code", "factor-recovery-code", recovery_code);
        view! {
            <h1>{language.say("factor")}</h1>
            <form class="card stack" method="post" novalidate>
                {by_app.alert()}
                <p>{language.say("factor-sign-in-lead")}</p>
                {code.autocomplete("one-time-code").input()}
                {by_app.submit("code-form-continue")}
            </form>
            <details class="fold" open=is_recovery>
                <summary>{language.say("factor-no-app")}</summary>
                <form class="stack" method="post" novalidate>
                    {by_recovery.alert()}
                    {recovery.error_field("code").input()}
                    <button class="button">{language.say("factor-recovery-submit")}</button>
                    <p class="hint">{language.say("factor-all-lost")}</p>
                </form>
            </details>
        }
        .into_any()
    }))
}
