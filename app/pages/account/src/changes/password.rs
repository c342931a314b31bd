//! The page that sets a password after a code, for an account that has none or has forgotten it.

use dibs_engine::identity::accounts::Account;
use dibs_web::{FormBody, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    confirming::{Change, Posted, Progress},
    next::Next,
};

static PAGE: Change = Change {
    title: "set-password",
    takes_password: false,
    is_dangerous: false,
    lead,
    fields: |_, form, _| form.password("new_password", "field-new-password", "new-password"),
};

fn lead(cx: &RequestContext, account: &Account) -> AnyView {
    let name = account.name().unwrap_or_default();
    let text = cx.language.fill("set-password-lead", &[("name", name.into())]);
    view! { <p>{text}</p> }.into_any()
}

pub async fn show(cx: RequestContext) -> PageResult {
    PAGE.show(&cx).await
}

pub async fn submit(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let confirmation = match PAGE.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    match cx.set_password(&confirmation, &posted.new_password).await {
        Ok(()) => Next::of(&cx).done("/account", "password-set"),
        Err(error) => PAGE.refused(&cx, &posted, &confirmation, &error).await,
    }
}
