//! Timers for islands. They run only in the browser.

use std::pin::pin;

use futures_util::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

/// An answer that takes longer counts as lost.
const PATIENCE_MS: u32 = 10_000;

pub async fn pause(ms: u32) {
    TimeoutFuture::new(ms).await;
}

/// `None` if the answer was lost or late.
pub async fn ask<T>(call: impl Future<Output = Result<T, ServerFnError>>) -> Option<T> {
    match select(pin!(call), pin!(pause(PATIENCE_MS))).await {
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

/// Milliseconds on a clock that the phone's own date and time don't affect.
pub fn steady_ms() -> i64 {
    window().performance().map_or(0, |performance| performance.now() as i64)
}
