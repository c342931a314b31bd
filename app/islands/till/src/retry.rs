//! Retries the till's form until the server answers. That is safe because the form's reference is
//! an idempotency key.

use gloo_timers::{callback::Timeout, future::TimeoutFuture};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortController, FormData, HtmlButtonElement, HtmlFormElement, RequestInit, Response,
    UrlSearchParams,
};

use crate::dom::{element, listen, show, window};

const TIMEOUT_MS: u32 = 8_000;
const PAUSE_MS: u32 = 1_000;

pub fn intercept() {
    let Some(form) = element::<HtmlFormElement>("decide") else { return };
    listen(&form.clone(), "submit", move |event| {
        let Some(options) = request(&form) else { return };
        event.prevent_default();
        element::<HtmlButtonElement>("decide-button").inspect(|button| button.set_disabled(true));
        let form = form.clone();
        spawn_local(async move {
            let answer = loop {
                match post(&form.action(), &options).await {
                    Some(answer) if answer.status() < 500 => break answer,
                    _ => show("retrying", true),
                }
                TimeoutFuture::new(PAUSE_MS).await;
            };
            // A refusal changed nothing, so the browser can submit the form again to show it.
            _ = if answer.redirected() {
                window().location().assign(&answer.url())
            } else {
                form.submit()
            };
        });
    });
}

fn request(form: &HtmlFormElement) -> Option<RequestInit> {
    let fields = FormData::new_with_form(form).ok()?;
    let options = RequestInit::new();
    options.set_method("POST");
    options.set_body(&UrlSearchParams::new_with_str_sequence_sequence(&fields).ok()?.into());
    Some(options)
}

async fn post(url: &str, options: &RequestInit) -> Option<Response> {
    // `AbortSignal.timeout` does the same, but Chrome has it only from version 103.
    let controller = AbortController::new().ok()?;
    options.set_signal(Some(&controller.signal()));
    let _timer = Timeout::new(TIMEOUT_MS, move || controller.abort());
    Some(
        JsFuture::from(window().fetch_with_str_and_init(url, options)).await.ok()?.unchecked_into(),
    )
}
