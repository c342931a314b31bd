//! The pages that export an account's data and delete the account.

use dibs_web::{FormBody, Problem, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::Form, layout::Frame, links},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    password: String,
}

pub(super) async fn export(cx: RequestContext) -> PageResult {
    Ok(cx.account_export().await?)
}

pub(super) async fn show(cx: RequestContext) -> PageResult {
    page(&cx, None).await
}

pub(super) async fn delete(
    cx: RequestContext,
    FormBody(Posted { password }): FormBody<Posted>,
) -> PageResult {
    match Box::pin(cx.delete_account(&password)).await {
        Ok(()) => links::go("/?done=account-deleted"),
        Err(error) => page(&cx, Some(&cx.problem(&error))).await,
    }
}

async fn page(cx: &RequestContext, problem: Option<&Problem>) -> PageResult {
    cx.account_id()?;
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    Ok(Frame::new(cx, language.say("delete-account")).await?.refused(problem).render(|| {
        view! {
            <h1>{language.say("delete-account")}</h1>
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                <p>{language.say("delete-account-warning")}</p>
                <p class="hint">{language.say("delete-account-kept")}" "<a href="/account/export">{language.say("export-account")}</a></p>
                {form.password("password", "field-password", "current-password")}
                <button class="button danger">{language.say("delete-account-confirm")}</button>
            </form>
        }
        .into_any()
    }))
}
