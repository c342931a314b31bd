//! The router, and the layers that every request passes through.

mod admission;
pub mod assets;
mod callers;
mod connection;
mod cookies;
mod direct;
mod functions;
mod hang_up;
mod min_rate_body;
mod other_origins;
mod outer_layer;
mod permits;
mod rate_limits;
pub mod redirect;
mod roles;
mod server;
mod start_throttle;

use std::sync::Arc;

use anyhow::Result;
use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    middleware,
    response::IntoResponse,
    routing::get,
};
use dibs_domain::refusal::{Code, Reason};
use dibs_web::{Failure, Site};
use tower_http::csrf::CsrfLayer;

use self::{admission::Admission, direct::DirectCalls};
pub use self::{
    connection::Service,
    rate_limits::Limits,
    roles::grab_routes,
    server::{Connections, Listener, listen, serve, serve_all},
};

/// The default limit on a request's body. It is several times the size of the largest coupon
/// template, even with every SKU percent-encoded.
const MAX_BODY_BYTES: usize = 1 << 20;

pub fn routes() -> Router<Site> {
    dibs_pages::routes().merge(functions::routes()).merge(dibs_api::routes())
}

/// Wraps the routes in their layers. A request passes the outer layer, the CSRF check, the body
/// limit and admission, in that order. Assets and health checks skip admission.
pub fn with_layers(site: &Site, routes: Router<Site>, limits: Limits) -> Result<Service> {
    let cross_site = |_| Failure::from(Code::Forbidden.because(Reason::CrossSite)).into_response();
    let csrf = CsrfLayer::new().add_trusted_origin(&site.settings.public_url)?;
    let admission = Admission::new(site, limits);
    // A node that has any routes has those for grabbing.
    let direct = routes.has_routes().then(|| Arc::new(DirectCalls::new(admission.clone())));
    let router = routes
        .layer(middleware::from_fn_with_state(admission, admission::admit))
        .route(&format!("{}/{{name}}", assets::PATH), get(assets::serve))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .method_not_allowed_fallback(async || Failure::from(Code::MethodNotAllowed))
        .fallback(async || Failure::from(Code::NotFound))
        .layer((
            middleware::from_fn_with_state(site.clone(), outer_layer::handle),
            csrf.with_rejection_response(cross_site),
            DefaultBodyLimit::max(MAX_BODY_BYTES),
        ))
        .with_state(site.clone());
    Ok(Service { router, direct })
}

async fn readiness(State(site): State<Site>) -> Result<&'static str, Failure> {
    if site.engine.is_ready().await { Ok("ready\n") } else { Err(Code::Busy.into()) }
}
