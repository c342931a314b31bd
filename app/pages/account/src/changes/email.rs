//! The page that gives an account an email address, or a new one.

use dibs_engine::{
    identity::{
        accounts::Account,
        email::{self, LinkOutcome},
    },
    notify::mail,
};
use dibs_web::{FormBody, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    confirming::{Change, Posted, Progress, paragraph},
    kit::form::Form,
    next::Next,
};

static PAGE: Change = Change {
    title: "set-email",
    takes_password: true,
    is_dangerous: false,
    lead,
    fields: |_, form, posted| field(form, &posted.email),
};

pub fn lead(cx: &RequestContext, account: &Account) -> AnyView {
    let key = match (mail::is_set_up(&cx.engine().notify), account.is_email_verified) {
        (false, _) => "mail-not-set-up",
        (true, false) => "email-lead",
        (true, true) => "email-change-lead",
    };
    paragraph(cx, key)
}

pub fn field(form: Form, typed: &str) -> AnyView {
    form.field("email", "field-address", typed).kind("email").autocomplete("email").input()
}

pub async fn show(cx: RequestContext) -> PageResult {
    PAGE.show(&cx).await
}

pub async fn submit(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let confirmation = match PAGE.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    let next = Next::of(&cx);
    let request = cx.link_request(next.for_mail(&cx).await);
    match email::set(&cx.engine().identity, &confirmation, &posted.email, &request).await {
        Ok(outcome) => next.done("/account", notice(outcome)),
        Err(error) => PAGE.refused(&cx, &posted, &confirmation, &error).await,
    }
}

/// Names the notice that says whether a link was sent.
pub fn notice(outcome: LinkOutcome) -> &'static str {
    match outcome {
        LinkOutcome::Sent => "verify-sent",
        LinkOutcome::NoMailServer => "verify-unsent",
        LinkOutcome::Needless => "verify-needless",
    }
}
