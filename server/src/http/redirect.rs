//! What port 80 serves on a node that has a domain: the authority's challenge, and a redirect to
//! HTTPS. Until that can work, a page says why not.

use axum::{
    Router,
    extract::{Path, State},
    http::{
        HeaderMap, StatusCode, Uri,
        header::{CACHE_CONTROL, LOCATION, REFRESH, RETRY_AFTER},
    },
    response::{Html, IntoResponse, Response},
    routing::get,
};
use dibs_engine::certificates::{self, Cause};
use dibs_web::{Language, RequestId, RequestMeta, Site};

const RELOAD_SECONDS: &str = "10";

pub fn router(site: &Site) -> Router {
    Router::new()
        .route("/.well-known/acme-challenge/{token}", get(challenge))
        // A load balancer must find the node healthy before there is a certificate.
        .route("/healthz", get(async || "ok\n"))
        .fallback(redirect)
        .with_state(site.clone())
}

async fn challenge(
    State(site): State<Site>,
    Path(token): Path<String>,
) -> Result<String, StatusCode> {
    let answer = certificates::key_authorization(&site.engine.certificates, &token).await;
    answer.ok_or(StatusCode::NOT_FOUND)
}

/// Redirects to the public URL, whatever host the request names.
async fn redirect(State(site): State<Site>, uri: Uri, headers: HeaderMap) -> Response {
    let status = certificates::status(&site.engine.certificates);
    let expires_at = status.as_ref().and_then(|status| status.expires_at);
    if expires_at.is_none_or(|time| time <= site.engine.now()) {
        let language = RequestMeta::new(RequestId(0), &headers).language();
        let cause = status.and_then(|status| status.failure).map(|failure| failure.cause);
        return waiting_page(language, cause);
    }
    let path = uri.path_and_query().map(|it| it.as_str()).filter(|path| path.starts_with('/'));
    let location = format!("{}{}", site.settings.public_url, path.unwrap_or("/"));
    (StatusCode::PERMANENT_REDIRECT, [(LOCATION, location)]).into_response()
}

/// Renders the page for a site with no certificate. It names the cause, since the operator may have
/// no other page yet, but holds only Dibs's own words, since anyone can read it.
fn waiting_page(language: Language, cause: Option<Cause>) -> Response {
    let why = match cause {
        Some(cause) => language.say(&format!("certificate-cause-{}", <&str>::from(cause))),
        None => language.say("certificate-ordering"),
    };
    let (tag, title, reloads) =
        (language.tag(), language.say("certificate-waiting"), language.say("certificate-reloads"));
    let page = format!(
        "<!doctype html><html lang=\"{tag}\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta name=\"color-scheme\" content=\"light dark\"><title>{title}</title>\
         <main><h1>{title}</h1><p>{why}</p><p>{reloads}</p></main></html>"
    );
    let headers =
        [(CACHE_CONTROL, "no-store"), (REFRESH, RELOAD_SECONDS), (RETRY_AFTER, RELOAD_SECONDS)];
    (StatusCode::SERVICE_UNAVAILABLE, headers, Html(page)).into_response()
}
