//! Previews a coupon or a sale while its form is being typed. The server writes the text, so that
//! the preview is exactly what shoppers will see.

use leptos::{ev, prelude::*, task::spawn_local, wasm_bindgen::JsCast};
use serde::{Deserialize, Serialize};
use web_sys::{FormData, HtmlFormElement, UrlSearchParams};

use crate::{Answer, CouponFace, Face, polling};

/// The preview is debounced: it refreshes once typing has paused for this long.
const QUIET_MS: u32 = 150;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    pub(crate) face: Face,
    pub(crate) terms: String,
    /// What would keep shoppers from getting their sign-in codes, for the merchant to read.
    pub(crate) warning: Option<String>,
}

#[server(prefix = "/fn", endpoint = "preview")]
async fn fetch_preview(shop: String, form: String) -> Result<Answer<Preview>, ServerFnError> {
    Ok(crate::serve(async |cx| {
        let auth = cx.authorize_manager(crate::id(&shop)?).await?;
        Box::pin(Preview::of_posted(&cx, &auth, &form)).await
    })
    .await)
}

#[island]
pub fn LivePreview(shop: String, form_id: String, initial: Preview) -> impl IntoView {
    let (shown, edits) = (RwSignal::new(initial), StoredValue::new(0_u32));
    let (shop, form_id) = (StoredValue::new(shop), StoredValue::new(form_id));
    let refresh = move || {
        edits.update_value(|count| *count += 1);
        let this_edit = edits.get_value();
        let is_latest = move || edits.get_value() == this_edit;
        spawn_local(async move {
            polling::pause(QUIET_MS).await;
            if let Some(form) = encode(&form_id.get_value()).filter(|_| is_latest())
                && let Some(Ok(preview)) = polling::ask(fetch_preview(shop.get_value(), form)).await
                && is_latest()
            {
                shown.set(preview);
            }
        });
    };
    Effect::new(move || {
        // Refresh once now, for whatever was typed before the wasm loaded.
        refresh();
        window_event_listener(ev::input, move |_| refresh());
    });
    view! {
        <div class="coupon">{move || view! { <CouponFace face=shown.get().face /> }}</div>
        <p class="terms">{move || shown.get().terms}</p>
        <div aria-live="polite">
            {move || shown.get().warning.map(|text| view! { <p class="notice warning small">{text}</p> })}
        </div>
    }
}

fn encode(form_id: &str) -> Option<String> {
    let form: HtmlFormElement = document().get_element_by_id(form_id)?.dyn_into().ok()?;
    let fields = FormData::new_with_form(&form).ok()?;
    Some(UrlSearchParams::new_with_str_sequence_sequence(&fields).ok()?.to_string().into())
}
