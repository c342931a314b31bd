//! One webhook's page, with its delivery log and its buttons.

use dibs_domain::{
    id::{DeliveryId, ShopId, WebhookId},
    refusal::Code,
};
use dibs_engine::{
    notify::webhooks::deliveries::Delivery,
    shops::{ManagerAuth, webhooks},
};
use dibs_web::{FormBody, ManagerSession, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    delivery,
    webhooks::{event, events, health},
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

type Address = PathParams<(ShopId, WebhookId)>;

const HEADINGS: [&str; 6] = [
    "column-when",
    "field-events",
    "column-status",
    "column-tries",
    "column-answer",
    "column-action",
];

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
    id: u64,
    once: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, id)): Address,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &place, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((shop, id)): Address,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (shops, path, once) = (&cx.engine().shops, cx.uri.path(), posted.once.as_deref());
    let next = match posted.command.as_str() {
        "remove" => {
            match webhooks::delete(shops, &auth, id).await {
                // After a double tap, the first request has removed it.
                Err(error) if error.code() == Some(Code::NotFound) => {}
                outcome => outcome?,
            }
            Ok(format!("{}/webhooks?done=webhook-removed", links::shop(shop)))
        }
        "test-webhook" => {
            let sent = webhooks::send_test(shops, &auth, id, once).await;
            sent.map(|test| format!("{path}/deliveries/{}", test.id))
        }
        _ => {
            let queued = webhooks::resend(shops, &auth, (id, DeliveryId(posted.id)), once).await;
            queued.map(|_| format!("{path}?done=resent"))
        }
    };
    match next {
        Ok(next) => links::go(&next),
        Err(error) => page(&cx, &auth, id, &PageQuery::default(), Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: WebhookId,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, webhook) = (cx.language, webhooks::get(&cx.engine().shops, auth, id).await?);
    let log = webhooks::deliveries(&cx.engine().shops, auth, id, place.page(50)?).await?;
    let frame =
        layout::frame(cx, auth, Section::Settings, "webhooks").with_notice(place.done.as_deref());
    let form = Form { language, problem };
    Ok(frame.refused(problem).render(|| {
        let row = |it: Delivery| {
            let href = format!("{}/deliveries/{}", cx.uri.path(), it.id);
            let next_try = it.next_try_at.map(|time| {
                let text = language.fill("delivery-next-try", &[("time", language.time(time, auth.shop()).into())]);
                view! { " "<span class="hint">{text}</span> }
            });
            let (when, status) = (language.time(it.created_at, auth.shop()), delivery::badge(language, it.status));
            vec![
                view! { <a href=href>{when}</a> }.into_any(),
                format!("{}\u{a0}×\u{a0}{}", event(language, &it.topic), language.count(it.items)).into_any(),
                view! { {status}{next_try} }.into_any(),
                it.tries.into_any(),
                it.outcome.into_any(),
                parts::command(language, "resend", it.id.0),
            ]
        };
        let list = format!("{}/webhooks", links::shop(auth.shop().id));
        let heading = Heading::new(language.say("developers-webhook")).back(list, language.say("webhooks"));
        let removal = parts::confirmed(language, "developers-remove", cx.uri.path().to_owned(), &[("command", "remove"), ("id", id.to_string().as_str())]);
        let advice = webhook.failing.then(|| view! { <p class="notice warning">{language.say("webhook-failing-hint")}</p> });
        view! {
            {heading.badge(health(language, &webhook)).view()}
            {form.alert()}
            <section class="card stack">
                {advice}
                <p class="url">{webhook.url.clone()}</p>
                <p class="hint">{events(language, &webhook)}</p>
                <details><summary>{language.say("signing-secret")}</summary><p class="url">{webhook.secret.clone()}</p></details>
                {parts::command(language, "test-webhook", id.0)}
                {removal}
            </section>
            <h2>{language.say("deliveries")}</h2>
            {parts::listing(cx, "deliveries", &HEADINGS, log.map(row), &[])}
        }
        .into_any()
    }))
}
