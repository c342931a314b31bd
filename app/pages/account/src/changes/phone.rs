//! The pages that give an account a phone number, or a new one, and that remove it.

use dibs_domain::refusal::Code;
use dibs_engine::identity::{confirmation::Confirmation, phone};
use dibs_web::{FormBody, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    confirming::{Change, Posted, Progress, SEND, Step, paragraph},
    kit::{
        code_form::{self, Accepts, CodeForm, Outcome},
        links,
    },
    next::Next,
};

static SET: Change = Change {
    title: "set-phone",
    takes_password: true,
    is_dangerous: false,
    lead: |cx, _| paragraph(cx, "phone-lead"),
    fields: |_, form, posted| {
        form.field("phone", "field-new-phone", &posted.phone)
            .kind("tel")
            .autocomplete("tel")
            .input()
    },
};

static REMOVE: Change = Change {
    title: "remove-phone",
    takes_password: true,
    is_dangerous: true,
    lead: |cx, _| paragraph(cx, "remove-phone-lead"),
    fields: |_, _, _| ().into_any(),
};

pub async fn show(cx: RequestContext) -> PageResult {
    SET.show(&cx).await
}

pub async fn submit(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    match SET.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmed) => Box::pin(prove_number(&cx, &posted, &confirmed)).await,
        Progress::Page(page) => Ok(page),
    }
}

/// Sends a code to the new number, or checks the one that was sent.
async fn prove_number(
    cx: &RequestContext,
    posted: &Posted,
    confirmed: &Confirmation,
) -> PageResult {
    let (next, mut code) = (Next::of(cx), posted.code.clone());
    if !code.is_code_form() {
        (code.step, code.to) = (SEND.to_owned(), posted.phone.clone());
    }
    let shop = next.shop(cx).await;
    let form = match code_form::submit(cx, Accepts::Phone, shop.as_deref(), &code).await {
        Outcome::Show(form) => *form,
        Outcome::Attempt(attempt) => match cx.set_phone(confirmed, &attempt).await {
            Ok(()) => return next.done("/account", "phone-set"),
            Err(error) if error.code() == Some(Code::Conflict) => {
                return SET.refused(cx, posted, confirmed, &error).await;
            }
            Err(error) => CodeForm::refused(cx, Accepts::Phone, &code, &error),
        },
    };
    SET.page(cx, posted, Step::Code(&form, Some(confirmed)), form.problem()).await
}

/// Shows the page, unless the settings can say better why the number cannot be removed.
pub async fn show_remove(cx: RequestContext) -> PageResult {
    let account = cx.account().await?;
    if account.phone.is_none() || !account.can_do_without_phone() {
        return links::go(&Next::of(&cx).carried_to("/account"));
    }
    REMOVE.show(&cx).await
}

pub async fn remove(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let confirmation = match REMOVE.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    match phone::remove(&cx.engine().identity, &confirmation, cx.session_id()).await {
        Ok(()) => Next::of(&cx).done("/account", "phone-removed"),
        Err(error) => REMOVE.refused(&cx, &posted, &confirmation, &error).await,
    }
}
