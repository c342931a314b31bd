//! What goes around every request: an id, a task of its own, errors in the caller's format, a count
//! and the security headers.

use std::time::Instant;

use anyhow::anyhow;
use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderValue, StatusCode, header::SET_COOKIE},
    middleware::Next,
    response::{IntoResponse, Response},
};
use dibs_web::{Failure, Language, Problem, RequestId, Site};

use crate::telemetry::metrics;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // A coupon's link is a secret.
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn around(State(site): State<Site>, mut request: Request, next: Next) -> Response {
    let id = RequestId(rand::random());
    request.extensions_mut().insert(id);
    let (uri, language) = (request.uri().clone(), Language::of_request(request.headers()));
    let (began, method) = (Instant::now(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();

    // In its own task, a request is not cut off between a commit and what must follow it when the
    // caller hangs up, and a panic ends nothing else.
    let mut response = tokio::spawn(next.run(request))
        .await
        .unwrap_or_else(|panic| Failure::from(anyhow!("a request's {panic}")).into_response());

    if let Some(Failure(error)) = response.extensions_mut().remove() {
        let problem = Problem::new(&error, language, id);
        let is_for_a_program =
            ["/api/", "/fn/", "/readyz"].iter().any(|start| uri.path().starts_with(start));
        let cookies: Vec<HeaderValue> =
            response.headers().get_all(SET_COOKIE).iter().cloned().collect();
        response = match is_for_a_program {
            true => problem.json(),
            false => dibs_pages::trouble(&site, language, &uri, &problem),
        };
        response.headers_mut().extend(cookies.into_iter().map(|cookie| (SET_COOKIE, cookie)));
    }
    metrics::count_request(&method, route.as_ref(), response.status(), began.elapsed());
    decorate(&site, id, response)
}

fn decorate(site: &Site, id: RequestId, mut response: Response) -> Response {
    let is_failure = response.status() == StatusCode::INTERNAL_SERVER_ERROR;
    let headers = response.headers_mut();
    if headers.contains_key(SET_COOKIE) {
        headers.remove("cache-control");
    }
    for (name, value) in HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if site.is_https() {
        headers.insert("strict-transport-security", HeaderValue::from_static("max-age=31536000"));
    }
    if is_failure && let Ok(id) = id.to_string().try_into() {
        headers.insert("x-request-id", id);
    }
    response
}
