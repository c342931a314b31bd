//! Telling a shop's own systems what happened: at least once, in any order, and signed.

pub(crate) mod announce;
pub(crate) mod sending;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use dibs_domain::{
    id::{DeliveryId, WebhookId},
    refusal::{At, Code, Reason},
    staff::Power,
};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

pub use crate::owners::webhooks::{
    Topic, Webhook,
    deliveries::{Delivery, DeliveryStatus},
};
use crate::{
    Engine, Event, ManagerAuth, Page, Paged, Result,
    mechanisms::idempotency,
    owners::{
        activity,
        webhooks::{self, deliveries},
    },
};

const MAX_WEBHOOKS: usize = 10;

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookInput {
    pub url: String,
    /// By default, all of them.
    pub events: Option<Vec<Topic>>,
}

pub fn topics() -> Vec<Topic> {
    Topic::iter().collect()
}

pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &WebhookInput,
    key: Option<&str>,
) -> Result<Webhook> {
    auth.require(Power::Integrate)?;
    let (shop, url) = (auth.shop().id, engine.poster.check(&input.url).at("url")?);
    let [id, entry] = engine.ids.array().await?;
    let chosen = input.events.as_deref().unwrap_or_default();
    let webhook = Webhook {
        id: WebhookId(id),
        url: url.to_string(),
        events: Topic::iter().filter(|topic| chosen.contains(topic)).collect(),
        secret: format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>())),
        created_at: engine.now(),
    };
    let mut tx = super::staff::lock_as(engine, auth).await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, input, id).await? {
        return webhooks::get(&mut tx, shop, WebhookId(first)).await;
    }
    if webhooks::of_shop(&mut tx, shop).await?.len() >= MAX_WEBHOOKS {
        return Err(Code::Conflict.because(Reason::TooMany { max: MAX_WEBHOOKS as i64 }).into());
    }
    webhooks::insert(&mut tx, shop, &webhook).await?;
    activity::record(&mut tx, entry, auth, None, Event::WebhookAdded { name: host(&webhook) })?;
    tx.commit().await.map(|()| webhook)
}

pub async fn delete(engine: &Engine, auth: &ManagerAuth, id: WebhookId) -> Result<()> {
    let (webhook, [entry]) = (get(engine, auth, id).await?, engine.ids.array().await?);
    let mut tx = engine.db.begin().await?;
    webhooks::delete(&mut tx, id).await?;
    activity::record(&mut tx, entry, auth, None, Event::WebhookRemoved { name: host(&webhook) })?;
    tx.commit().await
}

/// For the activity log, which managers read. The rest of an address may be a secret.
fn host(webhook: &Webhook) -> String {
    let url = url::Url::parse(&webhook.url).ok();
    url.as_ref().and_then(url::Url::host_str).unwrap_or_default().to_owned()
}

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: WebhookId) -> Result<Webhook> {
    auth.require(Power::Integrate)?;
    webhooks::get(&mut *engine.db.conn().await?, auth.shop().id, id).await
}

pub async fn list(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Webhook>> {
    auth.require(Power::Integrate)?;
    let all = webhooks::of_shop(&mut *engine.db.conn().await?, auth.shop().id).await?;
    Ok(page.of(all, |it| it.id.0))
}

pub async fn deliveries(
    engine: &Engine,
    auth: &ManagerAuth,
    id: WebhookId,
    page: Page,
) -> Result<Paged<Delivery>> {
    get(engine, auth, id).await?;
    deliveries::list(&mut *engine.db.conn().await?, id, page).await
}

/// Sends the same message again, as a new delivery with tries of its own.
pub async fn resend(
    engine: &Engine,
    auth: &ManagerAuth,
    (webhook, old): (WebhookId, DeliveryId),
    key: Option<&str>,
) -> Result<Delivery> {
    get(engine, auth, webhook).await?;
    let [id] = engine.ids.array().await?;
    let mut tx = engine.db.begin().await?;
    let message = deliveries::get(&mut tx, webhook, old).await?.message_id;
    let first = idempotency::earlier(&mut tx, auth.shop().id.0, key, &("resend", old), id).await?;
    if first.is_none() {
        sending::dispatch(&mut tx, DeliveryId(id), webhook, &message, engine.now()).await?;
    }
    let delivery = deliveries::get(&mut tx, webhook, DeliveryId(first.unwrap_or(id))).await?;
    tx.commit().await.map(|()| delivery)
}
