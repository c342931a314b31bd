//! What the forms of all kinds of offer share.

use dibs_domain::id::ShopId;
use dibs_islands::{LivePreview, Preview};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{heading::Heading, links};

/// Starts the heading of the form for a new offer with this goal.
pub fn heading_of_new(language: Language, shop: ShopId, goal: &str) -> Heading {
    Heading::new(language.say(&format!("editor-goal-{goal}")))
        .back(format!("{}/offers/new", links::shop(shop)), language.say("editor-new-offer"))
        .lead(language.say(&format!("editor-goal-{goal}-lead")))
}

/// Lays out a form, whose id must be `offer`, with its live preview: beside it on a laptop, and
/// above it on a phone.
pub fn beside_preview(
    language: Language,
    shop: ShopId,
    initial: Preview,
    form: AnyView,
) -> AnyView {
    view! { <div class="editor">{preview(language, shop, initial)}{form}</div> }.into_any()
}

/// Renders the live preview of the form whose id is `offer`.
pub fn preview(language: Language, shop: ShopId, initial: Preview) -> AnyView {
    view! {
        <aside class="editor-preview" aria-labelledby="preview-title">
            <h2 id="preview-title">{language.say("preview")}</h2>
            <LivePreview shop=shop.to_string() form_id="offer".to_owned() initial=initial />
        </aside>
    }
    .into_any()
}
