//! Lets a tap on the embed's Grab count as the press of the button on the drop's own page.
//!
//! Another site can trick someone into that tap, so it counts only where it spends nothing of
//! theirs: for a browser with no session, on a coupon that any new guest may have for the asking.
//! Everyone else presses the button themselves.

use dibs_islands::grab::Window;
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::{
    browser::{has_flag, with_flag},
    claim_form::ClaimForm,
};

/// The flag of a drop's page that was opened by the embed's Grab.
pub const FROM_EMBED: &str = "from=embed";

/// Returns the address that a tap opens, given the drop's path.
pub(super) fn address(path: &str) -> String {
    with_flag(path, FROM_EMBED)
}

/// Renders the script that presses the button, if the tap counts. Anyone can write the flag into a
/// link, so the script also checks that the browser came from the embed.
pub fn script(cx: &RequestContext, form: &ClaimForm<'_>) -> AnyView {
    let (start, live) = (&form.start, &form.start.live);
    let has_no_session = matches!(cx.maybe_shopper(), Ok(None));
    let is_free_to_guests = start.is_stranger && !start.is_draw && !live.needs_proof;
    let is_on = live.window == Window::Open && live.remaining > 0;
    if !(has_flag(&cx.uri, FROM_EMBED) && has_no_session && is_free_to_guests && is_on) {
        return ().into_any();
    }
    let source = format!("{}/one-tap.js", cx.site.settings.assets_path);
    view! { <script type="module" src=source></script> }.into_any()
}
