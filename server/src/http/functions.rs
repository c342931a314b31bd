//! Routes for the islands' server functions, one for each function.

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{FromRequest, Request},
    http::Method,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use dibs_domain::refusal::Code;
use dibs_web::{CALLER, Failure, RequestContext, Site, server_functions};
use leptos::server_fn::axum::{handle_server_fn, server_fn_paths};

pub fn routes() -> Router<Site> {
    server_fn_paths().fold(Router::new(), |router, (path, method)| {
        router.route(path, if method == Method::GET { get(call) } else { post(call) })
    })
}

async fn call(cx: RequestContext, request: Request) -> Result<Response, Failure> {
    // Leptos reads a body with no limit, so it gets one that axum has already read. It gets no
    // headers, or it would redirect a caller that accepts HTML to wherever the Referer says.
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let body = Bytes::from_request(request, &()).await;
    let body = body.map_err(|error| Failure::rejected(error.status(), error.body_text()))?;
    let mut request = Request::new(Body::from(body));
    (*request.method_mut(), *request.uri_mut()) = (method, uri);

    let answer = async {
        // Only GET functions set a header through Leptos, for which they need a reactive context.
        match *request.method() {
            Method::GET => Box::pin(leptos_axum::handle_server_fns(request)).await.into_response(),
            _ => handle_server_fn(request).await,
        }
    };
    let response = CALLER.scope(cx, server_functions::with_cookie(answer)).await;
    // Refusals and failures come back as values, so this can only be arguments that don't parse.
    if response.status().is_success() { Ok(response) } else { Err(Code::Invalid.into()) }
}
