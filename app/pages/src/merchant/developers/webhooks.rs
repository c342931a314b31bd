//! A shop's webhooks, and each one's delivery log.

use std::collections::HashMap;

use dibs_domain::id::{DeliveryId, ShopId, WebhookId};
use dibs_engine::{
    ManagerAuth, Page,
    flows::webhooks::{self, Delivery, DeliveryStatus, Webhook, WebhookInput},
};
use dibs_web::{Fields, Language, Params, Problem, Route, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        form::{self, Form},
        links::{self, Place},
        parts,
    },
    merchant,
};

type Address = Route<(ShopId, WebhookId)>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    url: String,
    once: Option<String>,
    /// The ticked checkboxes, which are named after event types.
    #[serde(flatten)]
    ticked: HashMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
    id: u64,
    once: Option<String>,
}

pub(super) async fn list(
    visit: Visit,
    Staff(auth): Staff,
    Params(place): Params<Place>,
) -> Outcome {
    list_page(&visit, &auth, &place, &Typed::default(), None).await
}

pub(super) async fn add(visit: Visit, Staff(auth): Staff, Fields(typed): Fields<Typed>) -> Outcome {
    let events = webhooks::topics()
        .into_iter()
        .filter(|topic| typed.ticked.contains_key(<&str>::from(topic)));
    let input = WebhookInput { url: typed.url.clone(), events: Some(events.collect()) };
    match webhooks::create(visit.engine(), &auth, &input, typed.once.as_deref()).await {
        Ok(webhook) => {
            links::go(&format!("{}/{}?done=webhook-added", visit.uri.path(), webhook.id))
        }
        Err(error) => {
            list_page(&visit, &auth, &Place::default(), &typed, Some(&visit.problem(&error))).await
        }
    }
}

async fn list_page(
    visit: &Visit,
    auth: &ManagerAuth,
    place: &Place,
    typed: &Typed,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, form) = (visit.language, Form { language: visit.language, problem });
    let listed = webhooks::list(visit.engine(), auth, Page::new(None, None)?).await?;
    let frame = merchant::frame(visit, "webhooks").await?.saying(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let row = |it: Webhook| {
            let href = format!("{}/{}", visit.uri.path(), it.id);
            vec![view! { <a href=href>{it.url.clone()}</a> }.into_any(), events(language, &it).into_any()]
        };
        let topics = webhooks::topics().into_iter().map(<&str>::from);
        let boxes = topics.map(|name| form::checkbox(name, name.to_owned(), typed.ticked.contains_key(name), false));
        view! {
            {super::header(language, auth, "webhooks")}
            <div class="split">
                {parts::listing(visit, "webhooks", &["field-url", "field-events"], listed.map(row), &[])}
                <form class="card stack" method="post" novalidate>
                    <h2>{language.say("new-webhook")}</h2>
                    {form.alert()}
                    {form.once(typed.once.as_deref())}
                    {form.field("url", "field-url", &typed.url).kind("url").input()}
                    {form.group("field-events", boxes.collect())}
                    {form.submit("new-webhook")}
                </form>
            </div>
        }
        .into_any()
    }))
}

fn events(language: Language, webhook: &Webhook) -> String {
    let names: Vec<String> =
        webhook.events.iter().map(|topic| <&str>::from(topic).to_owned()).collect();
    if names.is_empty() { language.say("all-events") } else { language.list(&names) }
}

pub(super) async fn run(
    visit: Visit,
    Staff(auth): Staff,
    Route((shop, id)): Address,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    if posted.command == "remove" {
        webhooks::delete(visit.engine(), &auth, id).await?;
        return links::go(&format!("{}/webhooks?done=webhook-removed", links::shop(shop)));
    }
    webhooks::resend(visit.engine(), &auth, (id, DeliveryId(posted.id)), posted.once.as_deref())
        .await?;
    links::go(&format!("{}?done=resent", visit.uri.path()))
}

pub(super) async fn show(
    visit: Visit,
    Staff(auth): Staff,
    Route((_, id)): Address,
    Params(place): Params<Place>,
) -> Outcome {
    let (language, webhook) = (visit.language, webhooks::get(visit.engine(), &auth, id).await?);
    let log = webhooks::deliveries(visit.engine(), &auth, id, place.page(50)?).await?;
    Ok(merchant::frame(&visit, "webhooks").await?.saying(place.done.as_deref()).render(|| {
        let row = |it: Delivery| {
            let tone = match it.status {
                DeliveryStatus::Delivered => "good",
                DeliveryStatus::Pending => "info",
                DeliveryStatus::Failed => "bad",
            };
            vec![
                language.time(it.created_at, auth.shop()).into_any(),
                format!("{} × {}", it.topic, language.count(it.items)).into_any(),
                parts::badge(tone, language.say(&format!("delivery-{}", <&str>::from(it.status)))),
                it.tries.into_any(),
                it.outcome.into_any(),
                parts::command(language, "resend", it.id.0),
            ]
        };
        let headings = ["column-when", "column-what", "column-status", "column-tries", "column-answer", "column-action"];
        view! {
            {super::header(language, &auth, "webhooks")}
            <section class="card stack">
                <div class="heading"><h2>{webhook.url.clone()}</h2>{parts::command(language, "remove", id.0)}</div>
                <p class="hint">{events(language, &webhook)}</p>
                <details><summary>{language.say("signing-secret")}</summary><p class="url">{webhook.secret.clone()}</p></details>
            </section>
            {parts::listing(&visit, "deliveries", &headings, log.map(row), &[])}
        }
        .into_any()
    }))
}
