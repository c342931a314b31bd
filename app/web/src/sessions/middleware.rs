//! The middleware that lets a route open and end sessions.

use axum::{extract::Request, middleware::Next, response::Response};
use cookie::SameSite;
use dibs_engine::identity::sessions;
use tower::{Layer, ServiceExt};
use tower_sessions::{Expiry, SessionManagerLayer};

use super::Store;
use crate::{RequestContext, session_cookie::COOKIE_NAME};

/// Runs the session middleware around the routes that open or end sessions. All other routes only
/// read the cookie, which is much less work.
pub async fn with_writable_session(cx: RequestContext, request: Request, next: Next) -> Response {
    let site = &cx.site;
    let layer = SessionManagerLayer::new(Store(site.engine.clone(), cx.device()))
        .with_name(COOKIE_NAME)
        .with_same_site(SameSite::Lax)
        .with_secure(site.is_https())
        .with_expiry(Expiry::OnInactivity(time::Duration::seconds(sessions::LIFETIME.as_secs())))
        .with_private(site.cookie_key.clone());
    let Ok(response) = layer.layer(next).oneshot(request).await;
    response
}
