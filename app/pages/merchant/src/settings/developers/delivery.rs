//! One delivery to a webhook: how it fared, and the message that it carries.

use dibs_domain::id::{DeliveryId, ShopId, WebhookId};
use dibs_engine::{notify::webhooks::deliveries::DeliveryStatus, shops::webhooks};
use dibs_web::{Language, ManagerSession, PathParams, RequestContext};
use leptos::prelude::*;

use super::webhooks::event;
use crate::{
    PageResult, Section,
    kit::{heading::Heading, links, parts},
    layout,
};

/// The page shows this many of a message's items.
const MAX_ITEMS: u32 = 20;

pub(super) fn badge(language: Language, status: DeliveryStatus) -> AnyView {
    let tone = match status {
        DeliveryStatus::Delivered => "good",
        DeliveryStatus::Pending => "info",
        DeliveryStatus::Failed => "bad",
    };
    parts::badge(tone, language.say(&format!("delivery-{}", <&str>::from(status))))
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    PathParams((shop, webhook, id)): PathParams<(ShopId, WebhookId, DeliveryId)>,
) -> PageResult {
    let details = webhooks::delivery(&cx.engine().shops, &auth, webhook, id).await?;
    let (language, it) = (cx.language, &details.delivery);
    Ok(layout::frame(&cx, &auth, Section::Settings, "webhooks").render(|| {
        let time = |time| language.time(time, auth.shop());
        let facts = vec![
            ("delivery-event", Some(event(language, &it.topic))),
            ("column-when", Some(time(it.created_at))),
            ("column-tries", Some(language.count(it.tries))),
            ("delivery-last-try", it.tried_at.map(time)),
            ("column-answer", (it.tries > 0).then(|| it.outcome.clone())),
            ("delivery-due", it.next_try_at.map(time)),
        ];
        let answer = it.answer.clone().filter(|text| !text.trim().is_empty()).map(|text| {
            view! { <h2>{language.say("delivery-answer")}</h2><pre class="card payload">{text}</pre> }
        });
        let rest = (it.items > MAX_ITEMS).then(|| parts::cut_off(language, "delivery-cut-off", MAX_ITEMS));
        let parcels = it.topic.starts_with("order.").then(|| view! { <p class="hint">{language.say("delivery-no-parcels")}</p> });
        let log = format!("{}/webhooks/{webhook}", links::shop(shop));
        let heading = Heading::new(language.say("delivery-title")).back(log, language.say("developers-webhook"));
        view! {
            {heading.badge(badge(language, it.status)).view()}
            <section class="card">{parts::pairs(language, facts)}</section>
            {answer}
            <h2>{language.say("delivery-message")}</h2>
            <pre class="card payload">{details.excerpt(MAX_ITEMS as usize)}</pre>
            {rest}
            {parcels}
        }
        .into_any()
    }))
}
