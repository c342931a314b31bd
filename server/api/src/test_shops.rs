//! The API of test shops: the messages that they show, and the header that marks their answers.

use axum::{
    extract::Request,
    http::{HeaderName, HeaderValue},
    middleware::Next,
    response::Response,
};
use dibs_domain::{holder::Holder, id::ShopId};
use dibs_engine::{notify::test_shops::Channel, reports::mailings, shops::storefront};
use dibs_web::RequestContext;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{Manager, Paging},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_test_messages))
}

#[derive(Serialize, ToSchema)]
struct TestMessage {
    id: String,
    channel: Channel,
    /// The address or number if the shop gave it, and otherwise the account or the customer.
    recipient: Holder,
    /// Null for a text.
    subject: Option<String>,
    /// In plain text.
    body: String,
    /// The mail's HTML part; null for a text.
    html: Option<String>,
    created_at: Timestamp,
}

/// The mail and texts that a test shop would have sent
///
/// Lists the newest 500 of the last 7 days, newest first. Sign-in codes, and links that verify an
/// address or reset a password, are really sent and are never listed. A real shop's list is empty.
#[utoipa::path(get, path = "/shops/{shop}/test-messages", responses((status = 200, body = List<TestMessage>)))]
async fn list_test_messages(
    cx: RequestContext,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<TestMessage>> {
    let shown = mailings::shown(&cx.engine().reports, &auth, page).await?;
    answer::list(shown.map(|it| TestMessage {
        id: it.id.to_string(),
        channel: it.content.channel,
        recipient: it.recipient,
        subject: it.content.subject,
        body: it.content.body,
        html: it.content.html,
        created_at: it.created_at,
    }))
}

/// Adds `Dibs-Test-Shop: true` to each successful answer under a test shop's path. The check of the
/// caller has just cached that shop.
pub async fn mark(request: Request, next: Next) -> Response {
    let in_shop = request.uri().path().strip_prefix("/api/v1/shops/");
    let shop: Option<ShopId> = in_shop.and_then(|rest| rest.split('/').next()?.parse().ok());
    let shops = shop.and_then(|_| request.extensions().get::<RequestContext>());
    let shops = shops.map(|cx| cx.engine().shops.clone());
    let mut response = next.run(request).await;
    if let (Some(id), Some(shops)) = (shop, shops)
        && response.status().is_success()
        && storefront::get(&shops, id).await.is_ok_and(|shop| shop.is_test)
    {
        let name = HeaderName::from_static("dibs-test-shop");
        response.headers_mut().insert(name, HeaderValue::from_static("true"));
    }
    response
}
