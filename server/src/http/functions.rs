//! The islands' server functions, each on a route of its own.

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{FromRequest, Request},
    http::{Method, header::ACCEPT},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use dibs_domain::refusal::Code;
use dibs_web::{Failure, Site, Visit};
use leptos::{context::provide_context, server_fn::axum::server_fn_paths};

pub fn routes() -> Router<Site> {
    server_fn_paths().fold(Router::new(), |router, (path, method)| {
        router.route(path, if method == Method::GET { get(call) } else { post(call) })
    })
}

async fn call(visit: Visit, request: Request) -> Result<Response, Failure> {
    // Leptos reads a body with no limit, so it gets one that axum has already read.
    let (method, uri, mut headers) =
        (request.method().clone(), request.uri().clone(), request.headers().clone());
    let body = Bytes::from_request(request, &()).await;
    let body = body.map_err(|error| Failure::rejected(error.status(), error.body_text()))?;
    // It would also redirect a caller that accepts HTML to wherever the Referer says.
    headers.remove(ACCEPT);
    let mut request = Request::new(Body::from(body));
    (*request.method_mut(), *request.uri_mut(), *request.headers_mut()) = (method, uri, headers);

    let context = move || provide_context(visit.clone());
    let response =
        leptos_axum::handle_server_fns_with_context(context, request).await.into_response();
    // Refusals and failures come back as values, so this can only be arguments that don't parse.
    if response.status().is_success() { Ok(response) } else { Err(Code::Invalid.into()) }
}
