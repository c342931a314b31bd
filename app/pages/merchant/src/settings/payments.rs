//! The page on which an owner sets, replaces or removes the shop's Stripe key.

use dibs_domain::staff::Permission;
use dibs_engine::{
    goods::payments::{self, Connection, KEY_FIELD},
    shops::ManagerAuth,
};
use dibs_web::{FormBody, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::heading::heading;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        fresh_proof::{self, Asks},
        links::{self, PageQuery},
        parts,
    },
    layout,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    stripe_secret_key: String,
    password: String,
    /// `remove` removes the key. Without it, the form sets one.
    command: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, place.done.as_deref(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    auth.require(Permission::Own)?;
    match Box::pin(change(&cx, &auth, &posted)).await {
        Ok(done) => links::go(&format!("{}?done={done}", cx.uri.path())),
        Err(error) => page(&cx, &auth, None, Some(&cx.problem(&error))).await,
    }
}

/// Makes the change, and returns the name of its notice.
async fn change(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: &Posted,
) -> dibs_engine::Result<&'static str> {
    let confirmation = fresh_proof::confirm(cx, &posted.password).await?;
    let (engine, owner) = (cx.engine(), (auth, &confirmation));
    if posted.command == "remove" {
        return payments::disconnect(&engine.payments, owner).await.map(|()| "stripe-removed");
    }
    let (key, url) = (&posted.stripe_secret_key, &cx.site.settings.public_url);
    payments::connect(&engine.payments, owner, key, url).await.map(|()| "stripe-saved")
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let connection = payments::connection(&cx.engine().payments, auth).await?;
    let asks = Asks::of(cx).await?;
    let (language, is_connected) = (cx.language, connection.is_some());
    let form = Form { language, problem };
    let done = done.filter(|done| (*done == "stripe-saved") == is_connected);
    let frame = layout::frame(cx, auth, Section::Settings, "card-payments").with_notice(done);
    Ok(frame.refused(problem).render(|| {
        let change = match (auth.may(Permission::Own), asks) {
            (false, _) => view! { <p class="hint">{language.say("stripe-owner-only")}</p> }.into_any(),
            (true, Asks::SignIn) => fresh_proof::sign_in_again(cx, "stripe-sign-in-lead"),
            (true, _) => key_form(form, is_connected, asks == Asks::Password),
        };
        view! {
            {heading(language, auth.shop().id, "card-payments").lead(language.say("stripe-lead")).view()}
            <div class="stack settings-column">
                {form.alert()}
                {connection.map(|connection| status(language, connection))}
                {auth.shop().is_test.then(|| view! { <p class="hint">{language.say("test-shop-stripe")}</p> })}
                {change}
            </div>
        }
        .into_any()
    }))
}

fn status(language: Language, connection: Connection) -> AnyView {
    let Connection { account, key_hint, test_mode, has_webhook, needs_key } = connection;
    let notices = [
        (needs_key, "notice bad", "stripe-needs-key"),
        (test_mode, "notice warning", "stripe-test-mode"),
        (!has_webhook && !needs_key, "notice info", "stripe-no-webhook"),
    ];
    let notices = notices.into_iter().filter(|(is_shown, ..)| *is_shown);
    let facts = vec![
        ("stripe-account", Some(account)),
        ("stripe-key", (!key_hint.is_empty()).then(|| format!("…{key_hint}"))),
    ];
    view! {
        <section class="card stack payment">
            <h2>{language.say("stripe-connected")}</h2>
            {notices.map(|(_, class, key)| view! { <p class=class>{language.say(key)}</p> }).collect_view()}
            {parts::pairs(language, facts)}
        </section>
    }
    .into_any()
}

/// Renders one form for saving and removing, so that both can use the one password. The key is never
/// sent back in a page.
fn key_form(form: Form, is_connected: bool, asks_password: bool) -> AnyView {
    let language = form.language;
    let removal = || {
        view! {
            <details class="fold">
                <summary>{language.say("stripe-remove")}</summary>
                <div class="stack">
                    <p>{language.say("stripe-remove-warning")}</p>
                    <button class="button danger" name="command" value="remove">{language.say("stripe-remove-confirm")}</button>
                </div>
            </details>
        }
    };
    view! {
        <form class="card stack" method="post" novalidate>
            <h2>{language.say(if is_connected { "stripe-replace" } else { "stripe-connect" })}</h2>
            {form.field(KEY_FIELD, "field-stripe-key", "").input()}
            {asks_password.then(|| form.password("password", "field-own-password", "current-password"))}
            {form.submit("stripe-save")}
            {is_connected.then(removal)}
        </form>
    }
    .into_any()
}
