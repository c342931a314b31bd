//! The document around the embed, which other sites frame. It has no navigation and no form.

use axum::http::Uri;
use dibs_web::{Language, Site};
use leptos::prelude::*;

use super::{Frame, Shell};

/// How often the embed reloads in a browser that does not run its script.
pub const EMBED_RELOAD_SECONDS: i64 = 30;

impl Frame {
    /// Starts a page for a frame on another site. It is the same for every visitor, its script keeps
    /// it current, and each of its links opens a new tab.
    pub fn embed(site: &Site, language: Language, uri: &Uri, title: String) -> Self {
        let here = uri.path_and_query().map_or("/", |here| here.as_str());
        let frame = Self { shell: Shell::Embed, ..Self::bare(site, language, here, title) };
        frame.public().with_script("embed.js").reloading(Some(EMBED_RELOAD_SECONDS))
    }

    pub(super) fn embed_document(self, body: AnyView) -> AnyView {
        let (tag, head, notice) = (self.language.tag(), self.head(), self.test_notice());
        view! { <html lang=tag>{head}<body class="embed"><main>{notice}{body}</main></body></html> }
            .into_any()
    }
}
