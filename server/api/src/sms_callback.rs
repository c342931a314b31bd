//! The route at which the provider of texts reports a reply of STOP or START. The provider sets its
//! form, so it is no part of the versioned API.

use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::post,
};
use dibs_engine::notify::texts::{self, CALLBACK_PATH, Callback};
use dibs_web::{Failure, RequestContext, Site};

pub fn routes() -> Router<Site> {
    Router::new().route(CALLBACK_PATH, post(receive))
}

async fn receive(cx: RequestContext, headers: HeaderMap, body: Bytes) -> Result<Response, Failure> {
    let query = cx.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let url = format!("{}{CALLBACK_PATH}{query}", cx.site.settings.public_url);
    let callback = Callback { url: &url, headers: &headers, body: &body };
    texts::receive(&cx.engine().notify, &callback).await?;
    // Twilio reads the answer as instructions, and this one gives none.
    Ok(([(CONTENT_TYPE, "text/xml")], "<Response/>").into_response())
}
