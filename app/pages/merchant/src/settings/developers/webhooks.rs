//! A shop's webhooks, and each one's delivery log.

use std::collections::HashMap;

use dibs_domain::{
    id::{DeliveryId, ShopId, WebhookId},
    refusal::Code,
};
use dibs_engine::{
    Page,
    notify::webhooks::{
        Webhook,
        deliveries::{Delivery, DeliveryStatus},
    },
    shops::{
        ManagerAuth,
        webhooks::{self, WebhookInput},
    },
};
use dibs_web::{
    FormBody, Language, ManagerSession, PathParams, Problem, QueryParams, RequestContext,
};
use leptos::prelude::*;
use serde::Deserialize;

use super::header::header;
use crate::{
    PageResult, Section,
    kit::{
        form::{self, Form},
        heading::Heading,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

type Address = PathParams<(ShopId, WebhookId)>;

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
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    list_page(&cx, &auth, &place, &Typed::default(), None).await
}

pub(super) async fn add(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(typed): FormBody<Typed>,
) -> PageResult {
    let events = webhooks::topics()
        .into_iter()
        .filter(|topic| typed.ticked.contains_key(<&str>::from(topic)));
    let input = WebhookInput { url: typed.url.clone(), events: Some(events.collect()) };
    match webhooks::create(&cx.engine().shops, &auth, &input, typed.once.as_deref()).await {
        Ok(webhook) => links::go(&format!("{}/{}?done=webhook-added", cx.uri.path(), webhook.id)),
        Err(error) => {
            list_page(&cx, &auth, &PageQuery::default(), &typed, Some(&cx.problem(&error))).await
        }
    }
}

async fn list_page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    place: &PageQuery,
    typed: &Typed,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let listed = webhooks::list(&cx.engine().shops, auth, Page::new(None, None)?).await?;
    let frame =
        layout::frame(cx, auth, Section::Settings, "webhooks").with_notice(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let row = |it: Webhook| {
            let href = format!("{}/{}", cx.uri.path(), it.id);
            vec![view! { <a href=href>{it.url.clone()}</a> }.into_any(), events(language, &it).into_any()]
        };
        let topics = webhooks::topics().into_iter().map(<&str>::from);
        let boxes = topics.map(|name| form::checkbox(name, event(language, name), typed.ticked.contains_key(name), false));
        view! {
            {header(language, auth, "webhooks")}
            <div class="split">
                {parts::listing(cx, "webhooks", &["field-url", "field-events"], listed.map(row), &[])}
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

/// Says what a type of event is, beside the name that its messages carry.
fn event(language: Language, name: &str) -> String {
    language.fill(&format!("topic-{}", name.replace('.', "-")), &[("name", name.into())])
}

fn events(language: Language, webhook: &Webhook) -> String {
    let names: Vec<String> =
        webhook.events.iter().map(|topic| event(language, <&str>::from(topic))).collect();
    if names.is_empty() { language.say("all-events") } else { language.list(&names) }
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((shop, id)): Address,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    if posted.command == "remove" {
        match webhooks::delete(&cx.engine().shops, &auth, id).await {
            // After a double tap, the first request has removed it.
            Err(error) if error.code() == Some(Code::NotFound) => {}
            outcome => outcome?,
        }
        return links::go(&format!("{}/webhooks?done=webhook-removed", links::shop(shop)));
    }
    webhooks::resend(
        &cx.engine().shops,
        &auth,
        (id, DeliveryId(posted.id)),
        posted.once.as_deref(),
    )
    .await?;
    links::go(&format!("{}?done=resent", cx.uri.path()))
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((_, id)): Address,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, webhook) = (cx.language, webhooks::get(&cx.engine().shops, &auth, id).await?);
    let log = webhooks::deliveries(&cx.engine().shops, &auth, id, place.page(50)?).await?;
    Ok(layout::frame(&cx, &auth, Section::Settings, "webhooks").with_notice(place.done.as_deref()).render(|| {
        let row = |it: Delivery| {
            let tone = match it.status {
                DeliveryStatus::Delivered => "good",
                DeliveryStatus::Pending => "info",
                DeliveryStatus::Failed => "bad",
            };
            vec![
                language.time(it.created_at, auth.shop()).into_any(),
                format!("{}\u{a0}×\u{a0}{}", event(language, &it.topic), language.count(it.items)).into_any(),
                parts::badge(tone, language.say(&format!("delivery-{}", <&str>::from(it.status)))),
                it.tries.into_any(),
                it.outcome.into_any(),
                parts::command(language, "resend", it.id.0),
            ]
        };
        let headings = ["column-when", "field-events", "column-status", "column-tries", "column-answer", "column-action"];
        let list = format!("{}/webhooks", links::shop(auth.shop().id));
        let removal = parts::confirmed(language, "developers-remove", cx.uri.path().to_owned(), &[("command", "remove"), ("id", id.to_string().as_str())]);
        view! {
            {Heading::new(language.say("developers-webhook")).back(list, language.say("webhooks")).view()}
            <section class="card stack">
                <p class="url">{webhook.url.clone()}</p>
                <p class="hint">{events(language, &webhook)}</p>
                <details><summary>{language.say("signing-secret")}</summary><p class="url">{webhook.secret.clone()}</p></details>
                {removal}
            </section>
            <h2>{language.say("deliveries")}</h2>
            {parts::listing(&cx, "deliveries", &headings, log.map(row), &[])}
        }
        .into_any()
    }))
}
