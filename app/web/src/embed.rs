//! The embed's address, and the line of HTML that shows it on a shop's own site.

use dibs_domain::id::LinkTarget;
use html_escape::encode_double_quoted_attribute;

use crate::{Language, Site, long_path};

/// The frame's size in CSS pixels. The embed fits itself to whatever size a shop changes these to.
const WIDTH: u32 = 400;
const DROP_HEIGHT: u32 = 480;
const SALE_HEIGHT: u32 = 560;
const STYLE: &str =
    "max-width:100%;box-sizing:border-box;border:1px solid #8884;border-radius:16px";

impl Site {
    pub fn embed_link(&self, target: LinkTarget) -> String {
        format!("{}/embed{}", self.settings.public_url, long_path(target))
    }

    /// Returns the `iframe` element. Its title is in `language`, and does not name the offer, which
    /// may be renamed after the line is pasted.
    pub fn embed_html(&self, target: LinkTarget, language: Language) -> String {
        let height = if matches!(target, LinkTarget::Sale(_)) { SALE_HEIGHT } else { DROP_HEIGHT };
        let [source, title] = [self.embed_link(target), language.say("embed-title")]
            .map(|text| encode_double_quoted_attribute(&text).into_owned());
        format!(
            r#"<iframe src="{source}" title="{title}" width="{WIDTH}" height="{height}" loading="lazy" style="{STYLE}"></iframe>"#
        )
    }
}
