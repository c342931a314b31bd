//! The pages for a forgotten password: the one that asks for a link, and the one that it leads to.

use dibs_domain::refusal::Code;
use dibs_engine::{Error, identity::recovery, notify::mail};
use dibs_web::{FormBody, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{changes, email_links::refused_link, next::Next, sign_in::deliverable};
use crate::{
    PageResult,
    kit::{
        form::Form,
        links::{self, PageQuery},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    email: String,
    password: String,
}

pub(super) async fn show_forgot(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    forgot_page(&cx, "", place.done.as_deref(), None).await
}

pub(super) async fn forgot(cx: RequestContext, FormBody(typed): FormBody<Typed>) -> PageResult {
    let (identity, next) = (&cx.engine().identity, Next::of(&cx));
    let (language, mailed) = (cx.language.0, next.for_mail(&cx).await);
    match recovery::request(identity, &typed.email, language, cx.address, mailed.as_deref()).await {
        Ok(()) => next.done("/forgot", "reset-asked"),
        Err(error) => forgot_page(&cx, &typed.email, None, Some(&cx.problem(&error))).await,
    }
}

/// Renders the form, and the ways on for someone whom no link will reach. It says the same to
/// everyone, so it tells nobody whether an address has an account.
async fn forgot_page(
    cx: &RequestContext,
    email: &str,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, next) = (cx.language, Next::of(cx));
    let (form, can_mail) = (Form { language, problem }, mail::is_set_up(&cx.engine().notify));
    let frame = next.frame(cx, language.say("forgot")).await?;
    Ok(frame.with_notice(done.filter(|_| can_mail)).refused(problem).render(|| {
        let ask = can_mail.then(|| {
            view! {
                <form class="card stack" method="post" action=next.carried_to("/forgot") novalidate>
                    {form.alert()}
                    <p>{language.say("forgot-lead")}</p>
                    {changes::email::field(form, email)}
                    {form.submit("forgot-submit")}
                </form>
            }
        });
        let origin = next.origin();
        let (way_on, path, button) = match deliverable(cx) {
            Some(_) => ("forgot-by-code", "/sign-in", "forgot-use-code"),
            None => ("forgot-start-anew", "/register", "register"),
        };
        view! {
            <h1>{language.say("forgot")}</h1>
            {ask}
            <section class="card stack">
                <h2>{language.say(if can_mail { "forgot-no-link" } else { "forgot-no-mail" })}</h2>
                {can_mail.then(|| view! { <p>{language.say("forgot-unverified")}</p> })}
                <p>{language.say("forgot-ask")}</p>
                <p>{language.say(way_on)}</p>
                <a class="button" href=origin.carried_to(path)>{language.say(button)}</a>
            </section>
        }
        .into_any()
    }))
}

pub(super) async fn show_reset(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    reset_page(&cx, &token, None).await
}

pub(super) async fn reset(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    let opened =
        match recovery::reset(&cx.engine().identity, &token, &typed.password, cx.address).await {
            Ok(grant) => Box::pin(cx.open_session(grant)).await,
            Err(error) => Err(error),
        };
    let next = Next::of(&cx);
    let path = links::local(&next.next).unwrap_or("/account?done=password");
    let Err(error) = opened else { return links::go(path) };
    if let Some(detour) = cx.second_factor_detour(&error, path) {
        return Ok(detour);
    }
    reset_page(&cx, &token, Some(error)).await
}

/// Renders the form. It names the account, since anyone can pass on a link to their own, and a guest
/// who used it would hand over their wins.
async fn reset_page(cx: &RequestContext, token: &str, error: Option<Error>) -> PageResult {
    let (language, next) = (cx.language, Next::of(cx));
    let (lead, error) = match recovery::check_token(&cx.engine().identity, token).await {
        Ok(email) => (Some(language.fill("reset-lead", &[("email", email.into())])), error),
        Err(refused) => (None, error.or(Some(refused))),
    };
    if let Some(error) = error.as_ref().filter(|error| error.code() == Some(Code::NotFound)) {
        let href = next.carried_to("/forgot");
        let way_on = move || {
            view! { <a class="button" href=href>{language.say("reset-again")}</a> }.into_any()
        };
        return refused_link(cx, "reset", error, way_on).await;
    }
    let problem = error.map(|error| cx.problem(&error));
    let form = Form { language, problem: problem.as_ref() };
    Ok(next.frame(cx, language.say("reset")).await?.refused(form.problem).render(|| {
        view! {
            <h1>{language.say("reset")}</h1>
            <form class="card stack" method="post" action=next.carried_to(cx.uri.path()) novalidate>
                {form.alert()}
                {lead.map(|lead| view! { <p>{lead}</p> })}
                {form.password("password", "field-new-password", "new-password")}
                {form.submit("reset-submit")}
            </form>
        }
        .into_any()
    }))
}
