//! The heading of a page that the settings' index leads to.

use dibs_domain::id::ShopId;
use dibs_web::Language;

use crate::{Section, kit::heading::Heading};

/// Starts the heading, with the link back to the index. `title` is a message key.
pub fn heading(language: Language, shop: ShopId, title: &str) -> Heading {
    Heading::new(language.say(title))
        .back(Section::Settings.path(shop), Section::Settings.label(language))
}
