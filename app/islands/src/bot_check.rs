//! Passes the bot check that stands before a sign-in code, and posts its form again.

use leptos::{html::Input, prelude::*, task::spawn_local};

use crate::puzzle;

/// Renders the form's `solution` field. It says `idle` until the wasm runs, and then `working`.
/// `digest` is in hex.
#[island]
pub fn BotCheck(
    challenge: String,
    salt: String,
    digest: String,
    limit: u32,
    idle: String,
    working: String,
) -> impl IntoView {
    let (field, is_working) = (NodeRef::<Input>::new(), RwSignal::new(false));
    Effect::new(move || {
        let (challenge, salt, digest) = (challenge.clone(), salt.clone(), from_hex(&digest));
        is_working.set(true);
        spawn_local(async move {
            let number = puzzle::find_number(&salt, &digest, limit).await;
            if let Some(field) = field.get_untracked()
                && let Some(form) = field.form()
            {
                field.set_value(&format!("{challenge}:{number}"));
                _ = form.submit();
            }
        });
    });
    view! {
        <input type="hidden" name="solution" node_ref=field />
        <p role="status">{move || if is_working.get() { working.clone() } else { idle.clone() }}</p>
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let byte = |at: usize| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len()).step_by(2).filter_map(byte).collect()
}
