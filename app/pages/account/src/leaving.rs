//! The pages that export an account's data and delete the account.

use dibs_engine::{identity::accounts::Account, privacy};
use dibs_web::{FormBody, RequestContext};
use leptos::prelude::*;

use super::confirming::{Change, Posted, Progress};
use crate::{
    PageResult,
    kit::{
        form::{Form, hidden},
        links,
    },
};

const DELETED: &str = "/?done=account-deleted";

static PAGE: Change =
    Change { title: "delete-account", takes_password: true, is_dangerous: true, lead, fields };

fn lead(cx: &RequestContext, _: &Account) -> AnyView {
    let language = cx.language;
    view! {
        <p>{language.say("delete-account-warning")}</p>
        <p class="hint">{language.say("delete-account-kept")}" "<a href="/account/export">{language.say("export-account")}</a></p>
    }
    .into_any()
}

fn fields(cx: &RequestContext, _: Form, _: &Posted) -> AnyView {
    let receipt = cx.account_id().map(|id| privacy::deletion_receipt(&cx.engine().privacy, id));
    hidden(&[("receipt", receipt.unwrap_or_default().as_str())])
}

pub(super) async fn export(cx: RequestContext) -> PageResult {
    Ok(cx.account_export().await?)
}

pub(super) async fn show(cx: RequestContext) -> PageResult {
    PAGE.show(&cx).await
}

/// Deletes the account. The second post of a double tap finds no session or no password, and is told
/// what the first did.
pub(super) async fn delete(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let answer = Box::pin(try_to_delete(&cx, &posted)).await;
    let is_deleted = privacy::is_deleted(&cx.engine().privacy, &posted.receipt).await;
    if is_deleted.unwrap_or(false) { links::go(DELETED) } else { answer }
}

async fn try_to_delete(cx: &RequestContext, posted: &Posted) -> PageResult {
    // Only the form on a guest's own page has a receipt to post.
    if cx.is_guest() && !posted.receipt.is_empty() {
        cx.delete_guest().await?;
        return links::go(DELETED);
    }
    let confirmation = match PAGE.confirm(cx, posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    match cx.delete_account(&confirmation).await {
        Ok(()) => links::go(DELETED),
        Err(error) => PAGE.refused(cx, posted, &confirmation, &error).await,
    }
}
