//! Keeps a page true in a browser that has no wasm to update it.

use axum::{http::header::REFRESH, response::Response};
use dibs_islands::grab::{Start, Window};

/// How often a page without the wasm looks again, while its shopper can only wait.
const LOOK_AGAIN_SECONDS: i64 = 30;

/// Returns how soon a page without the wasm must reload to stay true, if it must at all. A reload
/// would wipe what is being typed, so a page that `has_field` reloads only when a win has lapsed.
pub fn reload_seconds(start: &Start, has_field: bool, now_ms: i64) -> Option<i64> {
    // A reload would lose the ticket, which may have won.
    if start.is_unsure {
        return None;
    }
    let until = |time_ms: i64| (time_ms - now_ms).max(0) / 1_000 + 1;
    let wants_one = start.held < start.live.per_person;
    let change = match start.live.window {
        _ if has_field => None,
        Window::OpensAtMs(opening_ms) => Some(until(opening_ms)),
        Window::Open | Window::Paused if start.is_draw => Some(LOOK_AGAIN_SECONDS),
        Window::Open if wants_one && start.live.remaining == 0 => Some(LOOK_AGAIN_SECONDS),
        Window::Paused if wants_one => Some(LOOK_AGAIN_SECONDS),
        _ => None,
    };
    let lapses = start.wins.iter().filter_map(|won| won.lapses_ms);
    lapses.filter(|time_ms| *time_ms > now_ms).map(until).chain(change).min()
}

/// Makes every browser reload the page after this many seconds, whether or not it runs the wasm.
pub fn refreshing(mut page: Response, seconds: i64) -> Response {
    if page.status().is_success() {
        page.headers_mut().insert(REFRESH, seconds.into());
    }
    page
}
