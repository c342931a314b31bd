//! The account's settings page, which shows how the account is reached.

mod sections;

use dibs_engine::{
    identity::{accounts::PasswordChange, email, second_factor::status_of},
    shops,
};
use dibs_web::{FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use self::sections::Sections;
use crate::{
    PageResult, changes,
    confirming::Posted,
    devices,
    kit::{
        form::Form,
        heading::Heading,
        links::{self, PageQuery},
    },
    next::Next,
    second_factor::managing,
};

/// The refusal that the page shows, by the section that it belongs to.
#[derive(Clone, Copy, Default)]
struct Problems<'a> {
    email: Option<&'a Problem>,
    password: Option<&'a Problem>,
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, place.done.as_deref(), Problems::default()).await
}

pub(super) async fn change_password(
    cx: RequestContext,
    FormBody(change): FormBody<PasswordChange>,
) -> PageResult {
    match cx.change_password(&change).await {
        Ok(()) => Next::of(&cx).done("/account", "password"),
        Err(error) => {
            page(&cx, None, Problems { email: None, password: Some(&cx.problem(&error)) }).await
        }
    }
}

pub(super) async fn resend_link(cx: RequestContext) -> PageResult {
    let (account, next) = (cx.account_id()?, Next::of(&cx));
    let request = cx.link_request(next.for_mail(&cx).await);
    match email::resend(&cx.engine().identity, account, &request).await {
        Ok(outcome) => next.done("/account", changes::email::notice(outcome)),
        Err(error) => {
            page(&cx, None, Problems { email: Some(&cx.problem(&error)), password: None }).await
        }
    }
}

pub(super) async fn cancel_email(cx: RequestContext) -> PageResult {
    email::cancel(&cx.engine().identity, cx.account_id()?).await?;
    Next::of(&cx).done("/account", "email-cancelled")
}

pub(super) async fn remove_former_email(
    cx: RequestContext,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    email::remove_former(&cx.engine().identity, cx.account_id()?, &posted.email).await?;
    Next::of(&cx).done("/account", "email-removed")
}

async fn page(cx: &RequestContext, done: Option<&str>, problems: Problems<'_>) -> PageResult {
    let (language, next, account) = (cx.language, Next::of(cx), cx.account().await?);
    let former = email::former(&cx.engine().identity, account.id).await?;
    let factor = status_of(&cx.engine().identity, account.id).await?;
    let may_open = shops::may_open(&cx.engine().shops, &account);
    let link =
        |href: &'static str, key| view! { <a class="button" href=href>{language.say(key)}</a> };
    let frame = next.frame(cx, language.say("menu-account")).await?;
    Ok(frame.with_notice(done).refused(problems.email.or(problems.password)).render(|| {
        let mut heading = Heading::new(account.name().unwrap_or_default());
        if let Some(path) = links::local(&next.next) {
            heading = heading.back(path.to_owned(), language.say("account-back"));
        }
        let sections = Sections { cx, account: &account, next: &next };
        view! {
            {heading.view()}
            <form class="actions" method="post" action="/sign-out">
                <button class="button">{language.say("sign-out")}</button>
                {may_open.then(|| link("/shops/new", "open-shop"))}
                {account.is_operator.then(|| link("/operator", "ops-status"))}
            </form>
            {sections.email(Form { language, problem: problems.email }, &former)}
            {sections.phone()}
            {sections.password(Form { language, problem: problems.password })}
            {managing::section(language, &next, factor.as_ref())}
            {devices::section(language, &next)}
            <section class="card">
                <h2>{language.say("your-data")}</h2>
                <div class="actions">{link("/account/export", "export-account")}{link("/account/delete", "delete-account")}</div>
            </section>
        }
        .into_any()
    }))
}
