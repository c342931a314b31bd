//! The registration page, for shoppers and, through the one-time setup link, for the operator.

use dibs_domain::{
    account::{AccountKind, Registration},
    id::AccountId,
    refusal::Code,
};
use dibs_engine::identity::{
    accounts::{self, Grant},
    operator,
};
use dibs_web::{FormBody, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::next::Next;
use crate::{
    PageResult,
    kit::{
        form::Form,
        links,
        setup_steps::{self, Step},
    },
};

pub(super) async fn show(cx: RequestContext, QueryParams(next): QueryParams<Next>) -> PageResult {
    match cx.maybe_shopper()?.filter(|shopper| shopper.kind == AccountKind::Full) {
        Some(shopper) => next.follow(&cx, shopper.account).await,
        None => page(&cx, Some(&next), &Registration::default(), None).await,
    }
}

pub(super) async fn submit(
    cx: RequestContext,
    QueryParams(next): QueryParams<Next>,
    FormBody(typed): FormBody<Registration>,
) -> PageResult {
    let (identity, mailed) = (&cx.engine().identity, next.for_mail(&cx).await);
    let made = accounts::register_from_page(
        identity,
        &typed,
        cx.language.0,
        cx.address,
        mailed.as_deref(),
    );
    match open_session(&cx, &typed, made.await).await {
        Ok(account) => next.follow(&cx, account).await,
        Err(error) => page(&cx, Some(&next), &typed, Some(&cx.problem(&error))).await,
    }
}

pub(super) async fn show_setup(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
) -> PageResult {
    operator::check_token(&cx.engine().identity, &token).await?;
    page(&cx, None, &Registration::default(), None).await
}

pub(super) async fn submit_setup(
    cx: RequestContext,
    PathParams(token): PathParams<String>,
    FormBody(typed): FormBody<Registration>,
) -> PageResult {
    match open_session(&cx, &typed, operator::register(&cx.engine().identity, &token, &typed).await)
        .await
    {
        Ok(_) => links::go(&format!("{}?done=operator", setup_steps::MAIL_PATH)),
        Err(error) => page(&cx, None, &typed, Some(&cx.problem(&error))).await,
    }
}

/// Signs in to the account that was just made. The second request of a double click finds that the
/// account exists, and signs in with the typed password.
async fn open_session(
    cx: &RequestContext,
    typed: &Registration,
    made: dibs_engine::Result<Grant>,
) -> dibs_engine::Result<AccountId> {
    match made {
        Err(error) if matches!(error.code(), Some(Code::Conflict | Code::NotFound)) => {
            let signed_in = cx.sign_in(&typed.username, &typed.password).await;
            signed_in.map_err(|other| if other.is_transient() { other } else { error })
        }
        made => cx.open_session(made?).await,
    }
}

/// Renders the registration form, or the operator's setup form if `next` is `None`.
async fn page(
    cx: &RequestContext,
    next: Option<&Next>,
    typed: &Registration,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let title = language.say(if next.is_some() { "register" } else { "setup" });
    let email = typed.email.as_deref().unwrap_or_default();
    let frame = next.unwrap_or(&Next::default()).frame(cx, title.clone()).await?;
    Ok(frame.refused(problem).render(|| {
        let sign_in = next.map(|next| {
            let link = view! { <a href=links::sign_in(&next.next)>{language.say("sign-in")}</a> };
            view! { <p class="aside">{language.say("have-account")} " " {link}</p> }
        });
        view! {
            {next.is_none().then(|| setup_steps::view(language, Step::Account))}
            <h1>{title}</h1>
            {next.is_none().then(|| view! { <p class="lead">{language.say("setup-lead")}</p> })}
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                {form.field("username", "field-username", &typed.username).autocomplete("username").input()}
                {form.password("password", "field-chosen-password", "new-password")}
                {form.field("email", "field-email", email).kind("email").autocomplete("email").input()}
                {form.submit("register-submit")}
            </form>
            {sign_in}
        }
        .into_any()
    }))
}
