//! What a shopper has won, ready to be shown at the till.

use leptos::prelude::*;

use super::{calls::Won, props::Words};

/// Shows the newest prize with its QR code, and lists the others. The server draws the QR code, so
/// that the wasm needs no encoder.
pub fn won_panel(wins: Vec<Won>, words: Words) -> Option<impl IntoView> {
    let source = format!("/c/{}/qr.svg", wins.first()?.code);
    let has_codes = words.qr.is_some();
    let row = |won: &Won| {
        view! {
            <li>
                <span class="code">{if has_codes { won.code.clone() } else { String::new() }}</span>
                <a href=won.path.clone()>{words.show.clone()}</a>
            </li>
        }
    };
    let rows = wins.iter().map(row).collect_view();
    let image = words.qr.map(|label| view! { <img src=source alt=label /> });
    Some(view! { <div class="won"><h2>{words.won}</h2>{image}<ul>{rows}</ul></div> })
}
