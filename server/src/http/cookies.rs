//! Removes the cookies that are not ASCII, which other sites on the same domain may have set.
//!
//! A browser sends all its cookies in one header, and the libraries that read ours would discard
//! that whole header for one such byte.

use axum::http::{HeaderMap, HeaderValue, header::COOKIE};

pub fn keep_ascii(headers: &mut HeaderMap) {
    let lines = || headers.get_all(COOKIE).iter().map(HeaderValue::as_bytes);
    if lines().all(<[u8]>::is_ascii) {
        return;
    }
    let cookies = lines().flat_map(|line| line.split(|byte| *byte == b';'));
    let kept = Vec::from_iter(cookies.filter(|cookie| cookie.is_ascii())).join(&b';');
    if let Ok(line) = HeaderValue::from_bytes(&kept) {
        headers.insert(COOKIE, line);
    }
}
