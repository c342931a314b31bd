//! The two things that other origins may do: frame the embed, and read the API's public routes.
//!
//! Neither depends on the request's `Origin`, so one cached answer serves every site.

use axum::{
    extract::{MatchedPath, Request},
    http::{
        HeaderMap, HeaderName, HeaderValue, Method,
        header::{
            ACCEPT_LANGUAGE, ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS,
            ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE,
            ACCESS_CONTROL_REQUEST_METHOD, CONTENT_SECURITY_POLICY, COOKIE, X_FRAME_OPTIONS,
        },
    },
};
use dibs_web::Language;

/// The routes whose answer to a `GET` is the same for every caller.
const PUBLIC_READS: [&str; 9] = [
    "/api/openapi.json",
    "/api/v1/drops",
    "/api/v1/drops/{id}",
    "/api/v1/drops/{id}/draw",
    "/api/v1/drops/{id}/draw/entries",
    "/api/v1/flash-sales",
    "/api/v1/flash-sales/{id}",
    "/api/v1/offers/{id}/draw",
    "/api/v1/offers/{id}/draw/entries",
];

/// The embed may post no form. It has no `frame-ancestors`, since even `*` would shut out a page
/// that is opened from a file.
static EMBED_HEADERS: [(HeaderName, &str); 2] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'",
    ),
    (HeaderName::from_static("x-robots-tag"), "noindex"),
];

/// A browser refuses the origin `*` to a request with credentials.
static READ_HEADERS: [(HeaderName, &str); 2] =
    [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (ACCESS_CONTROL_EXPOSE_HEADERS, "Date, Retry-After")];

static PREFLIGHT_HEADERS: [(HeaderName, &str); 4] = [
    (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD"),
    (ACCESS_CONTROL_ALLOW_HEADERS, "*"),
    (ACCESS_CONTROL_MAX_AGE, "86400"),
];

/// What another origin may do with the answer to a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    SameOrigin,
    Embed,
    PublicRead,
    /// The request only asks whether a public read is allowed, so it reaches no handler.
    Preflight,
}

impl Access {
    pub fn of(request: &Request) -> Self {
        if request.uri().path().starts_with("/embed/") {
            return Self::Embed;
        }
        let route = request.extensions().get::<MatchedPath>();
        if !route.is_some_and(|route| PUBLIC_READS.contains(&route.as_str())) {
            return Self::SameOrigin;
        }
        let asked = request.headers().get(ACCESS_CONTROL_REQUEST_METHOD);
        let asks_to_read = asked.is_some_and(|method| method == "GET" || method == "HEAD");
        match *request.method() {
            Method::GET | Method::HEAD => Self::PublicRead,
            Method::OPTIONS if asks_to_read => Self::Preflight,
            _ => Self::SameOrigin,
        }
    }

    /// Loosens a response's security headers as far as this access needs.
    pub fn allow(self, headers: &mut HeaderMap) {
        let added: &[(HeaderName, &'static str)] = match self {
            Self::SameOrigin => return,
            Self::Embed => {
                headers.remove(X_FRAME_OPTIONS);
                &EMBED_HEADERS
            }
            Self::PublicRead => &READ_HEADERS,
            Self::Preflight => &PREFLIGHT_HEADERS,
        };
        for (name, value) in added {
            headers.insert(name, HeaderValue::from_static(value));
        }
    }
}

/// Removes the cookies from a request for the embed, so that it has no session even where the
/// browser sends one. A `language` in its query takes the place of the browser's.
pub fn prepare_embed(request: &mut Request) {
    let query = request.uri().query().unwrap_or_default();
    let language =
        query.split('&').find_map(|pair| Language::from_tag(pair.strip_prefix("language=")?));
    let headers = request.headers_mut();
    headers.remove(COOKIE);
    if let Some(language) = language {
        headers.insert(ACCEPT_LANGUAGE, HeaderValue::from_static(language.tag()));
    }
}
