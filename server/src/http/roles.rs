//! The routes that a node with only the grab role serves.

use axum::{
    Router,
    extract::{MatchedPath, Request},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use dibs_domain::refusal::Code;
use dibs_web::{Failure, Site};

/// The path prefixes that a grab node serves, as pages and in the API. `docs/nginx.conf` has the
/// same list.
const GRAB_ROUTES: [&str; 11] = [
    "/s/",
    "/drops",
    "/embed/",
    "/flash-sales",
    "/guests",
    "/offers",
    "/products",
    "/fn/drop",
    "/fn/challenge",
    "/fn/ticket",
    "/fn/grab",
];

pub fn grab_routes() -> Router<Site> {
    super::routes().route_layer(middleware::from_fn(only_grabs))
}

async fn only_grabs(route: MatchedPath, request: Request, next: Next) -> Response {
    let route = route.as_str().trim_start_matches("/api/v1");
    match route == "/" || GRAB_ROUTES.iter().any(|start| route.starts_with(start)) {
        true => next.run(request).await,
        false => Failure::from(Code::NotFound).into_response(),
    }
}
