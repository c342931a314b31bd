//! The jobs that hand a message to each webhook that wants it, and post it until it is taken.

use std::time::Duration;

use dibs_domain::{
    code::CouponCode,
    id::{DeliveryId, WebhookId},
};
use jiff::Timestamp;
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};

use super::{DeliveryStatus, announce::Message};
use crate::{
    Engine, Error, Localizer, Result,
    flows::jobs::{self, Job},
    mechanisms::{db::Conn, jobs::Next},
    owners::webhooks::{self, deliveries},
};

/// The delay doubles from two seconds, so they span about 18 hours.
const MAX_TRIES: u32 = 16;

pub async fn fan_out(
    engine: &Engine,
    localizer: &dyn Localizer,
    mut message: Message,
) -> Result<Next> {
    for item in message.items.iter_mut().filter(|item| item["link"] == "") {
        let code = CouponCode::read(item["code"].as_str().unwrap_or_default());
        item["link"] = localizer.coupon_link(&code).into();
    }
    let mut listeners = webhooks::of_shop(&mut *engine.db.conn().await?, message.shop_id).await?;
    listeners.retain(|webhook| webhook.wants(message.topic));
    let ids = engine.ids.take(listeners.len()).await?;
    let body = serde_json::to_string(&message).map_err(Error::failed)?;
    let mut tx = engine.db.begin().await?;
    if deliveries::insert_message(&mut tx, &message.id, message.topic, message.items.len(), &body)
        .await?
    {
        for (webhook, id) in listeners.iter().zip(ids) {
            dispatch(&mut tx, DeliveryId(id), webhook.id, &message.id, engine.now()).await?;
        }
    }
    tx.commit().await.map(|()| Next::Done)
}

pub(super) async fn dispatch(
    tx: &mut Conn,
    delivery: DeliveryId,
    webhook: WebhookId,
    message: &str,
    now: Timestamp,
) -> Result<()> {
    deliveries::insert(tx, delivery, webhook, message, now).await?;
    jobs::enqueue(tx, &[Job::PostWebhook { webhook, delivery }], None).await
}

/// A receiver's failure is the merchant's to see, in the delivery log. It is no dead job.
pub async fn post(engine: &Engine, id: DeliveryId) -> Result<Next> {
    let Some(parcel) = deliveries::pending(&mut *engine.db.conn().await?, id).await? else {
        return Ok(Next::Done);
    };
    let (message, sent_at) =
        (String::from_utf8_lossy(&parcel.message_id), engine.now().as_second());
    let signer = standardwebhooks::Webhook::new(&parcel.secret).map_err(Error::failed)?;
    let signature =
        signer.sign(&message, sent_at, parcel.body.as_bytes()).map_err(Error::failed)?;
    let headers = [
        (HEADER_WEBHOOK_ID, message.into_owned()),
        (HEADER_WEBHOOK_TIMESTAMP, sent_at.to_string()),
        (HEADER_WEBHOOK_SIGNATURE, signature),
    ];
    let (answer, tries) =
        (engine.poster.post_json(&parcel.url, &headers, parcel.body).await, parcel.tries + 1);
    let (status, next) = match answer {
        Ok(200..300) => (DeliveryStatus::Delivered, Next::Done),
        _ if tries >= MAX_TRIES => (DeliveryStatus::Failed, Next::Done),
        _ => (DeliveryStatus::Pending, Next::Again(Duration::from_secs(1 << tries))),
    };
    let outcome = answer.map_or_else(|why| why, |status| format!("HTTP {status}"));
    deliveries::note_try(&mut *engine.db.conn().await?, id, status, &outcome).await.map(|()| next)
}
