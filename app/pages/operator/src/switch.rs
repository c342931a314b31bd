//! A row's button that switches an account or a shop off, or on again.

use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{form::hidden, parts};

/// The value of the field `switch` that switches off. A form posts the state that it wants, so that
/// a double click or an old tab cannot undo the change.
pub const OFF: &str = "off";

/// Renders the button that posts the field `subject` to `action`. Switching off asks first. The
/// labels are message keys.
pub fn view(
    language: Language,
    (off_label, on_label): (&str, &str),
    action: &str,
    subject: (&'static str, &str),
    is_off: bool,
) -> AnyView {
    let action = action.to_owned();
    if !is_off {
        return parts::confirmed(language, off_label, action, &[subject, ("switch", OFF)]);
    }
    view! {
        <form method="post" action=action>
            {hidden(&[subject, ("switch", "on")])}
            <button class="button small">{language.say(on_label)}</button>
        </form>
    }
    .into_any()
}
