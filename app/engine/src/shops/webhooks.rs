//! Lets a shop manage its webhooks and see their deliveries.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use dibs_domain::{
    id::{DeliveryId, WebhookId},
    refusal::{At, Code, Reason},
    staff::Permission,
};
use dibs_infra::{Page, Paged, Result, boxed, idempotency};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::{
    activity::{self, Event},
    auth::ManagerAuth,
    authorizing,
    context::ShopsContext,
};
use crate::{
    identity::accounts,
    notify::webhooks::{
        self, Topic, Webhook,
        deliveries::{self, Delivery, DeliveryDetails},
    },
};

const MAX_WEBHOOKS: usize = 10;

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookInput {
    pub url: String,
    /// By default all of them, including types that are added later.
    pub events: Option<Vec<Topic>>,
}

/// Returns every topic that a webhook can subscribe to. A test needs no subscription.
pub fn topics() -> Vec<Topic> {
    Topic::iter().filter(|topic| *topic != Topic::WebhookTest).collect()
}

#[boxed]
pub async fn create(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    input: &WebhookInput,
    key: Option<&str>,
) -> Result<Webhook> {
    auth.require(Permission::Integrate)?;
    let (shop, url) = (auth.shop().id, webhooks::check_url(&cx.notify, &input.url).at("url")?);
    let [id, activity_id] = cx.infra.ids.array().await?;
    let chosen = input.events.as_deref().unwrap_or_default();
    let webhook = Webhook {
        id: WebhookId(id),
        url: url.to_string(),
        events: Topic::iter().filter(|topic| chosen.contains(topic)).collect(),
        secret: format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>())),
        created_at: cx.infra.now(),
        failing: false,
    };
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, input, id).await? {
        return webhooks::get(&mut tx, shop, WebhookId(first)).await;
    }
    if webhooks::of_shop(&mut tx, shop).await?.len() >= MAX_WEBHOOKS {
        let reason = Reason::TooManyWebhooks { max: MAX_WEBHOOKS as i64 };
        return Err(Code::Conflict.because(reason).into());
    }
    webhooks::insert(&mut tx, shop, &webhook).await?;
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::WebhookAdded { name: host(&webhook) },
    )?;
    tx.commit().await.map(|()| webhook)
}

#[boxed]
pub async fn delete(cx: &ShopsContext, auth: &ManagerAuth, id: WebhookId) -> Result<()> {
    let (webhook, [activity_id]) = (get(cx, auth, id).await?, cx.infra.ids.array().await?);
    let mut tx = cx.infra.db.begin().await?;
    webhooks::delete(&mut tx, id).await?;
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::WebhookRemoved { name: host(&webhook) },
    )?;
    tx.commit().await
}

/// Returns only the host of a webhook's URL, for the activity log. Managers read that log, and the
/// rest of the URL may be a secret.
fn host(webhook: &Webhook) -> String {
    let url = url::Url::parse(&webhook.url).ok();
    url.as_ref().and_then(url::Url::host_str).unwrap_or_default().to_owned()
}

#[boxed]
pub async fn get(cx: &ShopsContext, auth: &ManagerAuth, id: WebhookId) -> Result<Webhook> {
    auth.require(Permission::Integrate)?;
    webhooks::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await
}

#[boxed]
pub async fn list(cx: &ShopsContext, auth: &ManagerAuth, page: Page) -> Result<Paged<Webhook>> {
    auth.require(Permission::Integrate)?;
    let all = webhooks::of_shop(&mut *cx.infra.db.conn().await?, auth.shop().id).await?;
    Ok(page.of(all, |webhook| webhook.id.0))
}

/// Lists the deliveries of one of the shop's webhooks.
#[boxed]
pub async fn deliveries(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    id: WebhookId,
    page: Page,
) -> Result<Paged<Delivery>> {
    get(cx, auth, id).await?;
    deliveries::list(&mut *cx.infra.db.conn().await?, id, page).await
}

/// Returns one delivery of one of the shop's webhooks, with its message.
#[boxed]
pub async fn delivery(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    webhook: WebhookId,
    id: DeliveryId,
) -> Result<DeliveryDetails> {
    get(cx, auth, webhook).await?;
    deliveries::details(&mut *cx.infra.db.conn().await?, webhook, id).await
}

/// Sends a test to one of the shop's webhooks, and waits for its receiver's answer.
#[boxed]
pub async fn send_test(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    webhook: WebhookId,
    key: Option<&str>,
) -> Result<Delivery> {
    get(cx, auth, webhook).await?;
    let is_by_operator = match auth.actor().account() {
        Some(account) => accounts::get(&cx.identity, account).await?.is_operator,
        None => false,
    };
    let (shop, [id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = cx.infra.db.begin().await?;
    let first = idempotency::earlier(&mut tx, shop.0, key, &("test", webhook), id).await?;
    if first.is_none() {
        webhooks::count_test(&cx.notify, shop).await?;
        webhooks::queue_test(&cx.notify, &mut tx, (shop, webhook), DeliveryId(id), is_by_operator)
            .await?;
    }
    tx.commit().await?;
    webhooks::wait_for_answer(&cx.notify, webhook, DeliveryId(first.unwrap_or(id))).await
}

/// Sends an earlier delivery's message again, as a new delivery with tries of its own.
#[boxed]
pub async fn resend(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    (webhook, old): (WebhookId, DeliveryId),
    key: Option<&str>,
) -> Result<Delivery> {
    get(cx, auth, webhook).await?;
    let [id] = cx.infra.ids.array().await?;
    let mut tx = cx.infra.db.begin().await?;
    let Delivery { message_id, topic, .. } = deliveries::get(&mut tx, webhook, old).await?;
    let first = idempotency::earlier(&mut tx, auth.shop().id.0, key, &("resend", old), id).await?;
    if first.is_none() {
        if topic == <&str>::from(Topic::WebhookTest) {
            webhooks::count_test(&cx.notify, auth.shop().id).await?;
        }
        webhooks::dispatch(&mut tx, DeliveryId(id), webhook, &message_id, cx.infra.now()).await?;
    }
    let delivery = deliveries::get(&mut tx, webhook, DeliveryId(first.unwrap_or(id))).await?;
    tx.commit().await.map(|()| delivery)
}
