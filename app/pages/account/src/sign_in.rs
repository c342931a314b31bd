//! The sign-in page.

use dibs_web::{FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::next::Next;
use crate::{PageResult, kit::form::Form};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    login: String,
    password: String,
}

pub(super) async fn show(cx: RequestContext, QueryParams(next): QueryParams<Next>) -> PageResult {
    match cx.maybe_account_id()? {
        Some(account) => next.follow(&cx, account).await,
        None => page(&cx, &next, "", None).await,
    }
}

pub(super) async fn submit(
    cx: RequestContext,
    QueryParams(next): QueryParams<Next>,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    match cx.sign_in(&typed.login, &typed.password).await {
        Ok(account) => next.follow(&cx, account).await,
        Err(error) => page(&cx, &next, &typed.login, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    next: &Next,
    login: &str,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let (register, forgot) = (next.carried_to("/register"), next.carried_to("/forgot"));
    Ok(next.frame(cx, language.say("sign-in")).await?.refused(problem).render(|| {
        view! {
            <h1>{language.say("sign-in")}</h1>
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                {form.field("login", "field-login", login).autocomplete("username").input()}
                {form.password("password", "field-password", "current-password")}
                {form.submit("sign-in")}
            </form>
            <p class="aside">{language.say("no-account")} " " <a href=register>{language.say("register")}</a></p>
            <p class="aside"><a href=forgot>{language.say("forgot")}</a></p>
        }
        .into_any()
    }))
}
