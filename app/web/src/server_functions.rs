//! Lets a server function set a cookie, though it has no access to its response.

use std::cell::Cell;

use axum::{
    http::{HeaderValue, header::SET_COOKIE},
    response::Response,
};

tokio::task_local! {
    static COOKIE: Cell<Option<HeaderValue>>;
}

/// Adds this `Set-Cookie` value to the answer of the server function that is running.
pub fn set_cookie(cookie: HeaderValue) {
    COOKIE.with(|slot| slot.set(Some(cookie)));
}

/// Adds the cookie that the running server function has set, if any, to its response.
fn add_cookie(mut response: Response) -> Response {
    response.headers_mut().extend(COOKIE.with(Cell::take).map(|cookie| (SET_COOKIE, cookie)));
    response
}

/// Runs a server function so that it may call [`set_cookie`].
pub fn with_cookie(function: impl Future<Output = Response>) -> impl Future<Output = Response> {
    COOKIE.scope(Cell::new(None), async { add_cookie(function.await) })
}
