//! The outermost middleware. It gives each request an id, renders errors as JSON or a page, records
//! metrics and adds the security headers.

use std::{panic::AssertUnwindSafe, time::Instant};

use anyhow::anyhow;
use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header::SET_COOKIE},
    middleware::Next,
    response::{IntoResponse, Response},
};
use dibs_web::{Failure, Problem, RequestId, RequestMeta, Site};
use futures_util::FutureExt;

use super::{
    cookies,
    other_origins::{self, Access},
};
use crate::telemetry::metrics;

static HEADERS: [(HeaderName, HeaderValue); 6] = [
    header(
        "content-security-policy",
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    header("x-content-type-options", "nosniff"),
    header("x-frame-options", "DENY"),
    // A coupon's link is a secret, so it must not reach other sites as a referrer.
    header("referrer-policy", "same-origin"),
    header("cross-origin-opener-policy", "same-origin"),
    header("cache-control", "no-store"),
];

const fn header(name: &'static str, value: &'static str) -> (HeaderName, HeaderValue) {
    (HeaderName::from_static(name), HeaderValue::from_static(value))
}

pub async fn handle(State(site): State<Site>, mut request: Request, next: Next) -> Response {
    cookies::keep_ascii(request.headers_mut());
    let access = Access::of(&request);
    if access == Access::Embed {
        other_origins::prepare_embed(&mut request);
    }
    let id = RequestId(rand::random());
    let (uri, meta) = (request.uri().clone(), RequestMeta::new(id, request.headers()));
    request.extensions_mut().insert(meta);
    let (began, method) = (Instant::now(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();

    let answer = match access {
        Access::Preflight => Ok(StatusCode::NO_CONTENT.into_response()),
        _ => AssertUnwindSafe(next.run(request)).catch_unwind().await,
    };
    let mut response =
        answer.unwrap_or_else(|_| Failure::from(anyhow!("a request panicked")).into_response());

    let failure: Option<Failure> = response.extensions_mut().remove();
    if let Some(Failure(error)) = failure {
        let language = meta.language();
        let problem = Problem::new(&error, language, id);
        let is_for_a_program = ["/api/", "/fn/", "/readyz", "/webhooks/"]
            .iter()
            .any(|start| uri.path().starts_with(start));
        if !is_for_a_program {
            site.test_shop_paths.look_up(&site.engine, uri.path(), &error).await;
        }
        let cookies: Vec<HeaderValue> =
            response.headers().get_all(SET_COOKIE).iter().cloned().collect();
        response = match is_for_a_program {
            true => problem.json(),
            false if access == Access::Embed => {
                dibs_pages::embed_trouble(&site, language, &uri, &problem)
            }
            false => dibs_pages::trouble(&site, language, &uri, &problem),
        };
        response.headers_mut().extend(cookies.into_iter().map(|cookie| (SET_COOKIE, cookie)));
    }
    metrics::count_request(&method, route.as_ref(), response.status(), began.elapsed());
    let mut response = add_headers(&site, id, response);
    access.allow(response.headers_mut());
    response
}

pub fn add_headers(site: &Site, id: RequestId, mut response: Response) -> Response {
    let is_failure = response.status() == StatusCode::INTERNAL_SERVER_ERROR;
    let headers = response.headers_mut();
    // A response that sets a cookie must never be cached, so let `no-store` below apply.
    if headers.contains_key(SET_COOKIE) {
        headers.remove("cache-control");
    }
    headers.reserve(HEADERS.len());
    for (name, value) in &HEADERS {
        headers.entry(name).or_insert_with(|| value.clone());
    }
    if site.is_https() {
        headers.insert("strict-transport-security", HeaderValue::from_static("max-age=31536000"));
    }
    if is_failure && let Ok(id) = id.to_string().try_into() {
        headers.insert("x-request-id", id);
    }
    response
}
