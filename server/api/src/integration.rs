//! API routes for a shop's API keys and webhooks.

use axum::http::StatusCode;
use dibs_domain::id::{DeliveryId, KeyId, ShopId, WebhookId};
use dibs_engine::{
    notify::webhooks::{
        Webhook,
        deliveries::{Delivery, DeliveryDetails},
    },
    shops::{
        api_keys::{self, ApiKey, KeyInput},
        webhooks::{self, WebhookInput},
    },
};
use dibs_web::{Item, PathParams, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List, NoContent},
    document::Routes,
    request::{Body, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_key, list_keys))
        .routes(routes!(revoke_key))
        .routes(routes!(create_webhook, list_webhooks))
        .routes(routes!(delete_webhook))
        .routes(routes!(test_webhook))
        .routes(routes!(list_deliveries))
        .routes(routes!(get_delivery))
        .routes(routes!(resend_delivery))
}

#[derive(Serialize, ToSchema)]
struct NewKey {
    #[serde(flatten)]
    stored: ApiKey,
    /// It is not shown again.
    key: String,
}

/// Make an API key
#[utoipa::path(post, path = "/shops/{shop}/api-keys", request_body = KeyInput, responses((status = 201, body = NewKey)))]
async fn create_key(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(once): IdempotencyKey,
    Body(input): Body<KeyInput>,
) -> Answer<NewKey> {
    let (stored, key) =
        api_keys::create(&cx.engine().shops, &auth, &input, once.as_deref()).await?;
    answer::created(NewKey { stored, key })
}

/// A shop's API keys
#[utoipa::path(get, path = "/shops/{shop}/api-keys", responses((status = 200, body = List<ApiKey>)))]
async fn list_keys(
    cx: RequestContext,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<ApiKey>> {
    answer::list(api_keys::list(&cx.engine().shops, &auth, page).await?)
}

/// Revoke an API key
#[utoipa::path(delete, path = "/shops/{shop}/api-keys/{id}", responses((status = 204)))]
async fn revoke_key(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<KeyId>,
) -> NoContent {
    api_keys::revoke(&cx.engine().shops, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Add a webhook
#[utoipa::path(post, path = "/shops/{shop}/webhooks", request_body = WebhookInput, responses((status = 201, body = Webhook)))]
async fn create_webhook(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<WebhookInput>,
) -> Answer<Webhook> {
    answer::created(webhooks::create(&cx.engine().shops, &auth, &input, key.as_deref()).await?)
}

/// A shop's webhooks
#[utoipa::path(get, path = "/shops/{shop}/webhooks", responses((status = 200, body = List<Webhook>)))]
async fn list_webhooks(
    cx: RequestContext,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<Webhook>> {
    answer::list(webhooks::list(&cx.engine().shops, &auth, page).await?)
}

/// Remove a webhook
#[utoipa::path(delete, path = "/shops/{shop}/webhooks/{id}", responses((status = 204)))]
async fn delete_webhook(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<WebhookId>,
) -> NoContent {
    webhooks::delete(&cx.engine().shops, &auth, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a test to a webhook
///
/// It posts one `webhook.test` message, with no retry, and waits up to 20 seconds for the receiver.
/// `status`, `outcome` and `answer` say how that went, and `pending` means that it has not been tried
/// yet. A shop may send 20 in 15 minutes.
#[utoipa::path(post, path = "/shops/{shop}/webhooks/{id}/test", responses((status = 200, body = Delivery)))]
async fn test_webhook(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<WebhookId>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Delivery> {
    answer::ok(webhooks::send_test(&cx.engine().shops, &auth, id, key.as_deref()).await?)
}

/// A webhook's last 30 days, newest first
#[utoipa::path(get, path = "/shops/{shop}/webhooks/{id}/deliveries", responses((status = 200, body = List<Delivery>)))]
async fn list_deliveries(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<WebhookId>,
    Paging(page): Paging,
) -> Answer<List<Delivery>> {
    answer::list(webhooks::deliveries(&cx.engine().shops, &auth, id, page).await?)
}

/// A delivery, with its message
///
/// An order in the message has no `address`, `carrier` or `tracking`, which are added to each post.
#[utoipa::path(get, path = "/shops/{shop}/webhooks/{id}/deliveries/{delivery}", responses((status = 200, body = DeliveryDetails)))]
async fn get_delivery(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): PathParams<(ShopId, WebhookId, DeliveryId)>,
) -> Answer<DeliveryDetails> {
    let (_, id, delivery) = path;
    answer::ok(webhooks::delivery(&cx.engine().shops, &auth, id, delivery).await?)
}

/// Send a message again, as a new delivery
#[utoipa::path(post, path = "/shops/{shop}/webhooks/{id}/deliveries/{delivery}/resend", responses((status = 202, body = Delivery)))]
async fn resend_delivery(
    cx: RequestContext,
    Manager(auth): Manager,
    PathParams(path): PathParams<(ShopId, WebhookId, DeliveryId)>,
    IdempotencyKey(key): IdempotencyKey,
    _: Body<Nothing>,
) -> Answer<Delivery> {
    let (_, id, delivery) = path;
    answer::accepted(
        webhooks::resend(&cx.engine().shops, &auth, (id, delivery), key.as_deref()).await?,
    )
}
