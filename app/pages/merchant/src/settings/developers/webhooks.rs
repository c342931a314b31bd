//! The list of a shop's webhooks, with the form that adds one.

use std::collections::HashMap;

use dibs_engine::{
    Page,
    notify::webhooks::Webhook,
    shops::{
        ManagerAuth,
        webhooks::{self, WebhookInput},
    },
};
use dibs_web::{FormBody, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::header::header;
use crate::{
    PageResult, Section,
    kit::{
        form::{self, Form},
        links::{self, PageQuery},
        parts,
    },
    layout,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    url: String,
    once: Option<String>,
    /// The ticked checkboxes, which are named after event types.
    #[serde(flatten)]
    ticked: HashMap<String, String>,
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
            let address = view! { <a href=href>{it.url.clone()}</a>" "{health(language, &it)} };
            vec![address.into_any(), events(language, &it).into_any()]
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

/// Renders a badge if the webhook is failing, and otherwise nothing.
pub(super) fn health(language: Language, webhook: &Webhook) -> AnyView {
    webhook.failing.then(|| parts::badge("bad", language.say("webhook-failing"))).into_any()
}

/// Says what a type of event is, beside the name that its messages carry.
pub(super) fn event(language: Language, name: &str) -> String {
    language.fill(&format!("topic-{}", name.replace('.', "-")), &[("name", name.into())])
}

pub(super) fn events(language: Language, webhook: &Webhook) -> String {
    let names: Vec<String> =
        webhook.events.iter().map(|topic| event(language, <&str>::from(topic))).collect();
    if names.is_empty() { language.say("all-events") } else { language.list(&names) }
}
