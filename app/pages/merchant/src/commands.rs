//! The buttons on a template's page, and what they do.

use dibs_domain::{
    id::TemplateId,
    refusal::{At, Code},
    template::{State, Step},
    text,
};
use dibs_engine::{coupons::templates, distributions::codes, shops::ManagerAuth};
use dibs_web::RequestContext;
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::{form::Form, links};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    quantity: String,
    count: String,
    once: Option<String>,
}

/// Runs the posted command, and returns the path of the page to show next.
pub(super) async fn perform(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    posted: &Posted,
) -> dibs_engine::Result<String> {
    let (engine, key) = (cx.engine(), posted.once.as_deref());
    let stocked = match posted.command.as_str() {
        "codes" => {
            let count = text::whole_number(&posted.count).at("count")?;
            let made = codes::generate(&engine.distributions, auth, id, count, key).await?;
            return Ok(format!("{}/distributions/{made}", links::shop(auth.shop().id)));
        }
        "duplicate" => templates::duplicate(&engine.coupons, auth, id, key).await?,
        "restock" => {
            let quantity = text::whole_number(&posted.quantity).at("quantity")?;
            templates::restock(&engine.coupons, auth, id, quantity, key).await?
        }
        step => {
            templates::step(
                &engine.coupons,
                auth,
                id,
                step.parse().map_err(|_| Code::Invalid)?,
                None,
            )
            .await?
        }
    };
    Ok(format!("{}?done={}", links::template(auth.shop().id, stocked.template.id), posted.command))
}

pub(super) fn buttons(form: Form, path: &str, state: State) -> AnyView {
    let language = form.language;
    let next_step = match state {
        State::Draft => Some((Step::Publish, "button primary")),
        State::Published => Some((Step::Pause, "button")),
        State::Paused => Some((Step::Resume, "button primary")),
        State::Ended => None,
    };
    let button = |(step, class): (Step, &'static str)| {
        let name = <&str>::from(step);
        view! { <button class=class name="command" value=name>{language.say(&format!("step-{name}"))}</button> }
    };
    let edit =
        || view! { <a class="button" href=format!("{path}/edit")>{language.say("edit")}</a> };
    view! {
        <form class="actions" method="post" action=path.to_owned()>
            {form.once(None)}
            {next_step.map(button)}
            {(state != State::Ended).then(edit)}
            <button class="button" name="command" value="duplicate">{language.say("duplicate")}</button>
        </form>
    }
    .into_any()
}

/// Renders the forms to restock and to end a template, which apply only between publishing and
/// ending.
pub(super) fn while_live(form: Form, path: &str, posted: &Posted, is_draw: bool) -> AnyView {
    let language = form.language;
    let add = view! { <button class="button" name="command" value="restock">{language.say("restock")}</button> };
    view! {
        <form class="card stack" method="post" action=path.to_owned() novalidate>
            {form.once(posted.once.as_deref())}
            {form.field("quantity", "field-quantity", &posted.quantity).keypad("numeric").unit(add).input()}
        </form>
        <details class="card">
            <summary>{language.say("step-end")}</summary>
            <form class="stack" method="post" action=path.to_owned()>
                <p>{language.say("end-warning")}</p>
                {is_draw.then(|| view! { <p>{language.say("end-draw-warning")}</p> })}
                <button class="button danger" name="command" value="end">{language.say("end-confirm")}</button>
            </form>
        </details>
    }
    .into_any()
}

pub(super) fn make_codes(form: Form, path: &str, posted: &Posted) -> AnyView {
    let make = view! { <button class="button" name="command" value="codes">{form.language.say("make-codes")}</button> };
    view! {
        <form class="card stack" method="post" action=path.to_owned() novalidate>
            {form.once(posted.once.as_deref())}
            {form.field("count", "field-code-count", &posted.count).keypad("numeric").unit(make).input()}
        </form>
    }
    .into_any()
}
