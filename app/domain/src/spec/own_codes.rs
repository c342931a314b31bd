//! The settings of a template whose coupons carry codes that the shop's own store made.

use serde::{Deserialize, Serialize};

use crate::{refusal::Reason, text};

/// Where the code goes in a link.
const PLACEHOLDER: &str = "{code}";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnCodes {
    /// An address that applies a code in the store, with `{code}` in its path or query.
    pub link: Option<String>,
}

impl OwnCodes {
    pub fn with_link(typed: Option<&str>) -> Result<Self, Reason> {
        let Some(typed) = typed.and_then(text::filled) else { return Ok(Self::default()) };
        // A browser's address bar gives the braces encoded, and people write the word in any case.
        let spellings = ["%7Bcode%7D", "%7bcode%7d", "{CODE}", "{Code}"];
        let link =
            spellings.iter().fold(typed.to_owned(), |link, it| link.replace(it, PLACEHOLDER));
        let with = |code| text::web_address(&link.replace(PLACEHOLDER, code));
        if with("a")?.origin() != with("b")?.origin() || !link.contains(PLACEHOLDER) {
            return Err(Reason::LinkNeedsCode);
        }
        Ok(Self { link: Some(link) })
    }

    /// Returns the address that applies `code`, if the shop gave one.
    pub fn link_for(&self, code: &str) -> Option<String> {
        let encoded = String::from_iter(url::form_urlencoded::byte_serialize(code.as_bytes()));
        // A plus sign is a space only in a query.
        let link = self.link.as_ref()?.replace(PLACEHOLDER, &encoded.replace('+', "%20"));
        text::web_address(&link).ok().map(String::from)
    }
}
