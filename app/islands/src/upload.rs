//! Uploads a list's form with a progress bar. Without the wasm, the browser posts the form as
//! usual.

use leptos::{
    ev::SubmitEvent,
    prelude::*,
    serde_json::{self, Value},
    wasm_bindgen::{JsCast, JsValue, closure::Closure},
};
use serde::{Deserialize, Serialize};
use web_sys::{FormData, HtmlFormElement, ProgressEvent, XmlHttpRequest};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UploadWords {
    pub submit: String,
    pub uploading: String,
    pub lost: String,
    pub too_large: String,
}

#[derive(Clone, Copy)]
struct Sending {
    /// The fraction uploaded, from 0 to 1, while an upload is in progress.
    share: RwSignal<Option<f64>>,
    error: RwSignal<Option<String>>,
    words: StoredValue<UploadWords>,
}

/// Renders the form's submit button. `path` is that of the shop's distributions, which is the same
/// for the page and under `/api/v1`.
#[island]
pub fn UploadButton(path: String, max_bytes: f64, words: UploadWords) -> impl IntoView {
    let sending = Sending {
        share: RwSignal::new(None),
        error: RwSignal::new(None),
        words: StoredValue::new(words.clone()),
    };
    let path = StoredValue::new(path);
    Effect::new(move || {
        window_event_listener(leptos::ev::submit, move |event: SubmitEvent| {
            let form = event.target().and_then(|form| form.dyn_into::<HtmlFormElement>().ok());
            if let Some(form) = form.filter(|form| form.enctype() == "multipart/form-data")
                && (sending.share.get_untracked().is_some()
                    || send(&form, path.get_value(), max_bytes, sending).is_ok())
            {
                event.prevent_default();
            }
        });
    });
    let is_busy = Memo::new(move |_| sending.share.get().is_some());
    view! {
        <div role="alert">{move || sending.error.get().map(|text| view! { <p class="notice bad">{text}</p> })}</div>
        <label class="stock" hidden=move || !is_busy.get()>
            <progress value=move || sending.share.get() />
            <span>{words.uploading}</span>
        </label>
        <button class="button primary" disabled=is_busy>{words.submit}</button>
    }
}

/// Posts the form with `XMLHttpRequest`, since `fetch` cannot report an upload's progress.
fn send(
    form: &HtmlFormElement,
    path: String,
    max_bytes: f64,
    sending: Sending,
) -> Result<(), JsValue> {
    let (fields, request) = (FormData::new_with_form(form)?, XmlHttpRequest::new()?);
    if fields.get("file").dyn_into::<web_sys::Blob>()?.size() > max_bytes {
        sending.error.set(Some(sending.words.get_value().too_large));
        return Ok(());
    }
    request.open("POST", &format!("/api/v1{path}"))?;
    let on_progress = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| {
        sending.share.set(Some(event.loaded() / event.total().max(1.0)));
    });
    request.upload()?.set_onprogress(Some(on_progress.into_js_value().unchecked_ref()));
    let finished = request.clone();
    let on_end = Closure::once_into_js(move || {
        let text = finished.response_text().ok().flatten().unwrap_or_default();
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        sending.share.set(None);
        match (answer["id"].as_str(), answer["message"].as_str()) {
            (Some(id), _) => _ = window().location().assign(&format!("{path}/{id}")),
            (None, message) => sending
                .error
                .set(Some(message.map_or(sending.words.get_value().lost, str::to_owned))),
        }
    });
    request.set_onloadend(Some(on_end.unchecked_ref()));
    request.send_with_opt_form_data(Some(&fields))?;
    sending.share.set(Some(0.0));
    sending.error.set(None);
    Ok(())
}
