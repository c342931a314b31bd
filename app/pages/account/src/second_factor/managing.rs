//! The second factor's section of the settings, and the pages that renew its recovery codes and
//! remove it.

use dibs_domain::text;
use dibs_engine::identity::second_factor::{self, SecondFactorStatus};
use dibs_web::{FormBody, Language, RequestContext};
use leptos::prelude::*;

use super::{present_code, recovery_codes};
use crate::{
    PageResult,
    confirming::{Change, Posted, Progress, paragraph},
    kit::{links, parts},
    next::Next,
};

/// With this many recovery codes left, or fewer, the settings warn of it.
const FEW_CODES: u32 = 2;

static RENEW: Change = Change {
    title: "factor-renew",
    takes_password: true,
    is_dangerous: false,
    lead: |cx, _| paragraph(cx, "factor-renew-lead"),
    fields: |_, form, _| view! { {form.once(None)} {present_code::field(form)} }.into_any(),
};

static REMOVE: Change = Change {
    title: "factor-remove",
    takes_password: true,
    is_dangerous: true,
    lead: |cx, _| paragraph(cx, "factor-remove-lead"),
    fields: |_, form, _| present_code::field(form),
};

/// Renders the section of the settings page.
pub fn section(language: Language, next: &Next, status: Option<&SecondFactorStatus>) -> AnyView {
    let link = |path: &str, key: &str| {
        let href = next.carried_to(&format!("/account/second-factor{path}"));
        view! { <a class="button" href=href>{language.say(key)}</a> }.into_any()
    };
    let (state, actions) = match status {
        Some(status) => (
            state_of(language, status),
            vec![
                link("/recovery-codes", "factor-renew"),
                link("", "factor-move"),
                link("/remove", "factor-turn-off"),
            ],
        ),
        None => (
            view! { <p class="hint">{language.say("factor-off")}</p> }.into_any(),
            vec![link("", "factor-turn-on")],
        ),
    };
    view! {
        <section class="card stack">
            <h2>{language.say("factor")}</h2>
            {state}
            <div class="actions">{actions}</div>
        </section>
    }
    .into_any()
}

fn state_of(language: Language, status: &SecondFactorStatus) -> AnyView {
    let left = status.recovery_codes_left;
    let class = if left > FEW_CODES { "hint" } else { "notice small warning" };
    let unreadable = status.needs_setup.then(|| language.say("factor-needs-setup"));
    view! {
        <p>{parts::badge("good", language.say("factor-is-on"))}" "{language.say("factor-on")}</p>
        {unreadable.map(|words| view! { <p class="notice small warning">{words}</p> })}
        <p class=class>{language.fill("factor-codes-left", &[("count", left.into())])}</p>
    }
    .into_any()
}

pub async fn show_renew(cx: RequestContext) -> PageResult {
    show_if_on(&cx, &RENEW).await
}

pub async fn show_remove(cx: RequestContext) -> PageResult {
    show_if_on(&cx, &REMOVE).await
}

async fn show_if_on(cx: &RequestContext, change: &Change) -> PageResult {
    match second_factor::status_of(&cx.engine().identity, cx.account_id()?).await? {
        Some(_) => change.show(cx).await,
        None => links::go(&Next::of(cx).carried_to("/account")),
    }
}

pub async fn renew(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let confirmation = match RENEW.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    let (identity, once) = (&cx.engine().identity, text::filled(&posted.once));
    let given = cx.recheck(&posted.second_factor_code);
    match second_factor::renew_recovery_codes(identity, &confirmation, &given, once).await {
        Ok(codes) => recovery_codes::page(&cx, "factor-renewed", &codes).await,
        Err(error) => RENEW.refused(&cx, &posted, &confirmation, &error).await,
    }
}

pub async fn remove(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    let confirmation = match REMOVE.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    let given = cx.recheck(&posted.second_factor_code);
    match second_factor::remove(&cx.engine().identity, &confirmation, &given).await {
        Ok(()) => Next::of(&cx).done("/account", "factor-removed"),
        Err(error) => REMOVE.refused(&cx, &posted, &confirmation, &error).await,
    }
}
