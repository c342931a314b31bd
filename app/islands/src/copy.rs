//! A button that copies text to the clipboard.

use leptos::{prelude::*, task::spawn_local};

use crate::polling::pause;

/// Copies `text` when clicked. The button is hidden until it can work: it needs the wasm, and
/// browsers give a clipboard only to HTTPS pages.
#[island]
pub fn CopyButton(text: String, label: String, done: String) -> impl IntoView {
    let (works, copied) = (RwSignal::new(false), RwSignal::new(false));
    Effect::new(move || works.set(window().is_secure_context()));
    let copy = move |_| {
        _ = window().navigator().clipboard().write_text(&text);
        copied.set(true);
        spawn_local(async move {
            pause(2_000).await;
            copied.set(false);
        });
    };
    view! {
        <button type="button" class="button" aria-live="polite" hidden=move || !works.get() on:click=copy>
            {move || if copied.get() { done.clone() } else { label.clone() }}
        </button>
    }
}
