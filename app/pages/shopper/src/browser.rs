//! What a browser carries from one step of a page to the next: short-lived cookies, and flags in
//! the page's query.

use axum::{
    http::{
        HeaderMap, HeaderValue, Uri,
        header::{COOKIE, SET_COOKIE},
    },
    response::{IntoResponse, Response},
};
use dibs_engine::Error;
use dibs_web::RequestContext;

use crate::PageResult;

/// A cookie that is sent only to one page, and that neither scripts nor other sites' posts can use.
pub struct PageCookie {
    pub name: &'static str,
    pub seconds: u32,
}

impl PageCookie {
    pub fn read<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
        let mut cookies = lines.flat_map(|line| line.split(';'));
        cookies.find_map(|cookie| cookie.trim().strip_prefix(self.name)?.strip_prefix('='))
    }

    /// Makes `response` set the cookie for the page at `path`. `value` must need no escaping.
    pub fn set(
        &self,
        cx: &RequestContext,
        path: &str,
        value: &str,
        response: impl IntoResponse,
    ) -> PageResult {
        let Self { name, seconds } = self;
        let secure = if cx.site.is_https() { "; Secure" } else { "" };
        let cookie = format!(
            "{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"
        );
        Ok(with_cookie(HeaderValue::try_from(cookie).map_err(Error::failed)?, response))
    }

    /// Makes `response` remove the cookie.
    pub fn remove(
        &self,
        cx: &RequestContext,
        path: &str,
        response: impl IntoResponse,
    ) -> PageResult {
        Self { name: self.name, seconds: 0 }.set(cx, path, "", response)
    }
}

/// Adds a `Set-Cookie` value to a response, ahead of those that it has.
pub fn with_cookie(cookie: HeaderValue, response: impl IntoResponse) -> Response {
    let mut response = response.into_response();
    let headers = response.headers_mut();
    let others = Vec::from_iter(headers.get_all(SET_COOKIE).iter().cloned());
    headers.insert(SET_COOKIE, cookie);
    for other in others {
        headers.append(SET_COOKIE, other);
    }
    response
}

/// True if the address's query has `flag`, which is a name and a value, such as `step=code`.
pub fn has_flag(uri: &Uri, flag: &str) -> bool {
    uri.query().is_some_and(|query| query.split('&').any(|pair| pair == flag))
}

/// Adds `flag` to an address that may already have a query.
pub fn with_flag(address: &str, flag: &str) -> String {
    format!("{address}{}{flag}", if address.contains('?') { '&' } else { '?' })
}
