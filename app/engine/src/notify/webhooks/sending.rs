//! The jobs that hand a message to each webhook that wants it, and post it until it is accepted.

use std::time::Duration;

use dibs_domain::{
    code::CouponCode,
    id::{DeliveryId, WebhookId},
    refusal::Reason,
};
use dibs_infra::{
    Error, Result,
    db::Tx,
    http_client::ReadBody,
    jobs::{self, Next},
};
use jiff::Timestamp;
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};

use super::{
    deliveries::{self, DeliveryStatus},
    jobs::{Message, PostWebhook},
    parcels, store,
    topics::Topic,
};
use crate::{
    localizer::Localizer,
    notify::{NotifyContext, test_shops},
};

/// The delay between tries doubles from two seconds, so this many span about 18 hours.
const MAX_TRIES: u32 = 16;
/// A delivery whose shop has its share of calls open looks again after this long.
const WAIT_FOR_PLACE: Duration = Duration::from_secs(1);

/// Fills in the coupon links and the mark of a test shop in the messages of one event, stores them,
/// and queues a delivery to each webhook that wants them. A second run finds them stored, and queues
/// nothing.
pub async fn fan_out(
    cx: &NotifyContext,
    localizer: &dyn Localizer,
    messages: Vec<Message>,
) -> Result<Next> {
    let Some(&Message { shop_id, topic, .. }) = messages.first() else { return Ok(Next::Done) };
    let mut conn = cx.infra.db.conn().await?;
    let is_test = test_shops::is_test(&mut conn, shop_id).await?;
    let subscribers = store::subscribers(&mut conn, shop_id, topic).await?;
    drop(conn);
    let mut ids = cx.infra.ids.take(messages.len() * subscribers.len()).await?.into_iter();
    let mut tx = cx.infra.db.begin().await?;
    for mut message in messages {
        message.test_shop = is_test;
        for item in message.items.iter_mut().filter(|item| item["link"] == "") {
            let code = CouponCode::read(item["code"].as_str().unwrap_or_default());
            item["link"] = localizer.coupon_link(&code).into();
        }
        if deliveries::insert_message(&mut tx, &message).await? {
            for (webhook, id) in subscribers.iter().zip(&mut ids) {
                dispatch(&mut tx, DeliveryId(id), *webhook, &message.id, cx.infra.now()).await?;
            }
        }
    }
    tx.commit().await.map(|()| Next::Done)
}

/// Records a pending delivery of a stored message, and queues the job that posts it.
pub async fn dispatch(
    tx: &mut Tx,
    delivery: DeliveryId,
    webhook: WebhookId,
    message: &str,
    now: Timestamp,
) -> Result<()> {
    deliveries::insert(tx, delivery, webhook, message, now).await?;
    jobs::enqueue(tx, &[PostWebhook { webhook, delivery, is_by_operator: false }], None).await
}

/// Signs a delivery and tries once to post it. A receiver's failure never makes a dead job: it is
/// for the merchant to see, in the delivery log. A test is not tried again.
pub async fn post(cx: &NotifyContext, job: PostWebhook) -> Result<Next> {
    let id = job.delivery;
    let Some(delivery) = deliveries::pending(&mut *cx.infra.db.conn().await?, id).await? else {
        return Ok(Next::Done);
    };
    // The queue's lanes are webhooks, of which a shop can have many.
    let Ok(_place) = cx.infra.shares.webhook_calls.try_take(delivery.shop.0) else {
        return Ok(Next::Again(WAIT_FOR_PLACE));
    };
    let body = parcels::fill_in(cx, delivery.body).await?;
    let (message, sent_at) =
        (String::from_utf8_lossy(&delivery.message_id), cx.infra.now().as_second());
    let signer = standardwebhooks::Webhook::new(&delivery.secret).map_err(Error::failed)?;
    let signature = signer.sign(&message, sent_at, body.as_bytes()).map_err(Error::failed)?;
    let headers = [
        (HEADER_WEBHOOK_ID, message.into_owned()),
        (HEADER_WEBHOOK_TIMESTAMP, sent_at.to_string()),
        (HEADER_WEBHOOK_SIGNATURE, signature),
    ];
    let (is_test, tries) = (delivery.topic == <&str>::from(Topic::WebhookTest), delivery.tries + 1);
    let read = match (is_test, job.is_by_operator) {
        // A receiver may echo a buyer's address.
        (false, _) => ReadBody::Never,
        (true, false) => ReadBody::IfPublic,
        (true, true) => ReadBody::Always,
    };
    let answer = cx.webhook_client.post_json(&delivery.url, &headers, body, read).await;
    let (status, next) = match answer {
        Ok((200..300, _)) => (DeliveryStatus::Delivered, Next::Done),
        _ if is_test || tries >= MAX_TRIES => (DeliveryStatus::Failed, Next::Done),
        _ => (DeliveryStatus::Pending, Next::Again(deliveries::delay_after(tries))),
    };
    let (outcome, said) = match answer {
        Ok((code, said)) => (format!("HTTP {code}"), said),
        Err(why) => (why, None),
    };
    deliveries::record_try(&mut *cx.infra.db.conn().await?, id, status, &outcome, said.as_deref())
        .await
        .map(|()| next)
}

/// Checks an address that a merchant typed. It may not lead into the operator's own network.
pub fn check_url(cx: &NotifyContext, typed: &str) -> Result<url::Url, Reason> {
    cx.webhook_client.check(typed)
}
