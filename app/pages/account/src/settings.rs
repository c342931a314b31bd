//! The account's settings page, where its email address and password are changed.

use dibs_engine::{
    identity::{
        accounts::{Account, PasswordChange},
        email,
    },
    notify::mail,
    shops,
};
use dibs_web::{FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::email_links::Typed;
use crate::{
    PageResult,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &place, None, None).await
}

pub(super) async fn change_password(
    cx: RequestContext,
    FormBody(change): FormBody<PasswordChange>,
) -> PageResult {
    match cx.change_password(&change).await {
        Ok(()) => links::go("/account?done=password"),
        Err(error) => page(&cx, &PageQuery::default(), None, Some(&cx.problem(&error))).await,
    }
}

pub(super) async fn set_email(cx: RequestContext, FormBody(typed): FormBody<Typed>) -> PageResult {
    let (account, given) = (cx.account_id()?, (&*typed.email, &*typed.password));
    match email::set(&cx.engine().identity, account, given, cx.language.0, cx.address).await {
        Ok(()) => links::go("/account?done=verify-sent"),
        Err(error) => {
            page(&cx, &PageQuery::default(), Some(&typed.email), Some(&cx.problem(&error))).await
        }
    }
}

/// Renders the settings page. `problem` belongs to the email form if there is a `typed_email`, and
/// to the password form otherwise.
async fn page(
    cx: &RequestContext,
    place: &PageQuery,
    typed_email: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, account) = (cx.language, cx.account().await?);
    let form = Form { language, problem: problem.filter(|_| typed_email.is_none()) };
    let email_form = Form { language, problem: problem.filter(|_| typed_email.is_some()) };
    let may_open = shops::may_open(&cx.engine().shops, &account);
    let link =
        |href: &'static str, key| view! { <a class="button" href=href>{language.say(key)}</a> };
    let frame = Frame::new(cx, language.say("menu-account")).await?;
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        view! {
            <h1>{account.username.clone()}</h1>
            <form class="actions" method="post" action="/sign-out">
                <button class="button">{language.say("sign-out")}</button>
                {may_open.then(|| link("/shops/new", "open-shop"))}
                {account.is_operator.then(|| link("/operator", "ops-status"))}
            </form>
            {email_section(cx, email_form, &account, typed_email)}
            <details class="fold" open=form.problem.is_some()>
                <summary>{language.say("change-password")}</summary>
                <form class="stack" method="post" action="/account" novalidate>
                    {form.alert()}
                    {form.password("current_password", "field-current-password", "current-password")}
                    {form.password("new_password", "field-new-password", "new-password")}
                    {form.submit("change-password")}
                </form>
            </details>
            <section class="card">
                <h2>{language.say("your-data")}</h2>
                <div class="actions">{link("/account/export", "export-account")}{link("/account/delete", "delete-account")}</div>
            </section>
        }
        .into_any()
    }))
}

fn email_section(
    cx: &RequestContext,
    form: Form,
    account: &Account,
    typed: Option<&str>,
) -> AnyView {
    let (language, is_verified) = (cx.language, account.is_email_verified);
    let (tone, state) =
        if is_verified { ("good", "email-verified") } else { ("warning", "email-unverified") };
    let address = typed.or(account.email.as_deref()).unwrap_or_default();
    let lead = if mail::is_set_up(&cx.engine().notify) { "email-lead" } else { "mail-not-set-up" };
    view! {
        <form class="card stack" method="post" action="/account/email" novalidate>
            <h2>{language.say("field-address")} " " {account.email.is_some().then(|| parts::badge(tone, language.say(state)))}</h2>
            {form.alert()}
            <p class="hint">{language.say(lead)}</p>
            {form.field("email", "field-address", address).kind("email").autocomplete("email").input()}
            {form.password("password", "field-password", "current-password")}
            {form.submit(if is_verified { "change-email" } else { "send-verification" })}
        </form>
    }
    .into_any()
}
