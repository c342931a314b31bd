//! Timers for islands. They run only in the browser.

use std::pin::pin;

use futures_util::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

/// A call times out after this long, and its answer counts as lost.
const TIMEOUT_MS: u32 = 10_000;

pub async fn pause(ms: u32) {
    TimeoutFuture::new(ms).await;
}

/// Awaits a server function, and returns `None` if its answer was lost or timed out.
pub async fn ask<T>(call: impl Future<Output = Result<T, ServerFnError>>) -> Option<T> {
    match select(pin!(call), pin!(pause(TIMEOUT_MS))).await {
        Either::Left((answer, _)) => answer.ok(),
        Either::Right(_) => None,
    }
}

/// Runs `work` now and after each pause, while the page is in view.
pub fn every<F: Future<Output = ()>>(pause_ms: u32, work: impl Fn() -> F + Clone + 'static) {
    Effect::new(move || {
        let work = work.clone();
        spawn_local(async move {
            loop {
                if !document().hidden() {
                    work().await;
                }
                pause(pause_ms).await;
            }
        });
    });
}

/// Returns milliseconds on a monotonic clock, which the device's date and time don't affect.
pub fn monotonic_ms() -> i64 {
    window().performance().map_or(0, |performance| performance.now() as i64)
}
