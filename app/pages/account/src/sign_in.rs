//! The sign-in page, which takes a code or a password.

use axum::{http::header::SET_COOKIE, response::IntoResponse};
use dibs_domain::account::AccountKind;
use dibs_engine::notify::texts;
use dibs_web::{FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::next::Next;
use crate::{
    PageResult,
    kit::{
        code_form::{self, Accepts, CodeForm, Outcome, Placement},
        form::Form,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    login: String,
    password: String,
    #[serde(flatten)]
    code: code_form::Posted,
}

/// Returns where this installation can send a code, if anywhere.
pub(super) fn deliverable(cx: &RequestContext) -> Option<Accepts> {
    code_form::deliverable(cx, Accepts::Either)
}

pub(super) async fn show(cx: RequestContext, QueryParams(next): QueryParams<Next>) -> PageResult {
    match cx.maybe_shopper()?.filter(|shopper| shopper.kind == AccountKind::Full) {
        Some(shopper) => next.follow(&cx, shopper.account).await,
        None => page(&cx, &next, deliverable(&cx).map(CodeForm::new), "", None).await,
    }
}

pub(super) async fn submit(
    cx: RequestContext,
    QueryParams(next): QueryParams<Next>,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    let accepts = deliverable(&cx);
    if let Some(accepts) = accepts.filter(|_| typed.code.is_code_form()) {
        return Box::pin(by_code(&cx, &next, accepts, &typed.code)).await;
    }
    match Box::pin(cx.sign_in(&typed.login, &typed.password)).await {
        Ok(account) => next.follow(&cx, account).await,
        Err(error) => {
            if let Some(detour) = cx.second_factor_detour(&error, &next.next) {
                return Ok(detour);
            }
            let problem = cx.problem(&error);
            page(&cx, &next, accepts.map(CodeForm::new), &typed.login, Some(&problem)).await
        }
    }
}

async fn by_code(
    cx: &RequestContext,
    next: &Next,
    accepts: Accepts,
    posted: &code_form::Posted,
) -> PageResult {
    let shop = next.shop(cx).await;
    let form = match code_form::submit(cx, accepts, shop.as_deref(), posted).await {
        Outcome::Show(form) => *form,
        Outcome::Attempt(attempt) => match cx.sign_in_by_code(&attempt).await {
            Ok((account, cookie)) => {
                // The cookie must arrive even if the look-up of where to go fails.
                return Ok(([(SET_COOKIE, cookie)], next.follow(cx, account).await).into_response());
            }
            Err(error) => match cx.second_factor_detour(&error, &next.next) {
                Some(detour) => return Ok(detour),
                None => CodeForm::refused(cx, accepts, posted, &error),
            },
        },
    };
    page(cx, next, Some(form), "", None).await
}

/// Renders the page. `problem` is the password form's. That form comes first for whoever has tried
/// it, or is on the way to a page that those with a password use.
async fn page(
    cx: &RequestContext,
    next: &Next,
    code: Option<CodeForm>,
    login: &str,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, code_problem) = (cx.language, code.as_ref().and_then(CodeForm::problem));
    let is_for_staff = ["/shops", "/operator"].iter().any(|start| next.next.starts_with(start));
    let prefers_password = problem.is_some() || is_for_staff || next.is_verification();
    let password_leads = code.is_none() || (prefers_password && code_problem.is_none());
    let note = match cx.maybe_shopper()?.map(|shopper| shopper.kind) {
        _ if next.is_verification() => Some("sign-in-to-verify"),
        Some(AccountKind::Guest) => Some("sign-in-keeps-wins"),
        _ => None,
    };
    let (register, forgot) = (next.origin().carried_to("/register"), next.carried_to("/forgot"));
    let frame = next.frame(cx, language.say("sign-in")).await?;
    Ok(frame.refused(problem.or(code_problem)).render(|| {
        let mut ways = Vec::from_iter(code.as_ref().map(|code| code_section(cx, code)));
        if !code.as_ref().is_some_and(CodeForm::is_under_way) {
            let form = password_form(cx, Form { language, problem }, login, password_leads);
            ways.insert(if password_leads { 0 } else { ways.len() }, form);
        }
        view! {
            <h1>{language.say("sign-in")}</h1>
            {note.map(|note| view! { <p class="lead">{language.say(note)}</p> })}
            {ways}
            <p class="aside">{language.say("no-account")} " " <a href=register>{language.say("register")}</a></p>
            <p class="aside"><a href=forgot>{language.say("forgot")}</a></p>
        }
        .into_any()
    }))
}

fn code_section(cx: &RequestContext, code: &CodeForm) -> AnyView {
    let hint = |key: &str| {
        (!code.is_under_way()).then(|| view! { <p class="hint">{cx.language.say(key)}</p> })
    };
    view! {
        <section class="card stack">
            <h2>{cx.language.say("sign-in-by-code")}</h2>
            {code.view(cx, Placement::default())}
            {hint("sign-in-by-code-hint")}
            {hint("code-form-seen-by-shops")}
        </section>
    }
    .into_any()
}

fn password_form(cx: &RequestContext, form: Form, login: &str, is_main: bool) -> AnyView {
    let (language, class) = (cx.language, if is_main { "button primary" } else { "button" });
    let has_texts = texts::is_set_up(&cx.engine().notify);
    let label = if has_texts { "field-login-or-phone" } else { "field-login" };
    view! {
        <form class="card stack" method="post" novalidate>
            {deliverable(cx).map(|_| view! { <h2>{language.say("sign-in-by-password")}</h2> })}
            {form.alert()}
            {form.field("login", label, login).autocomplete("username").input()}
            {form.password("password", "field-password", "current-password")}
            <button class=class>{language.say("sign-in")}</button>
        </form>
    }
    .into_any()
}
