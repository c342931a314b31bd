//! What the shop's page posted.

use std::collections::HashMap;

use dibs_engine::{shops::look::Look, versions};

#[derive(Default)]
pub struct Posted {
    pub fields: HashMap<String, String>,
    /// True if a logo came with the fields.
    pub has_logo: bool,
}

impl Posted {
    /// Reads the first release's form, whose Remove button changed nothing but the logo.
    pub fn released(mut fields: HashMap<String, String>) -> Self {
        if fields.contains_key("remove_logo") {
            fields.retain(|name, _| name == "remove_logo");
        }
        Self { fields, has_logo: false }
    }

    /// Returns `old` with the posted fields in place of its own. One that was not posted stays.
    pub fn over(&self, old: Look) -> Look {
        let text = |name: &str, old: String| self.field(name).map_or(old, str::to_owned);
        let colour = match self.field("colouring") {
            Some("none") => None,
            _ => self.field("colour").map(str::to_owned).or(old.colour),
        };
        Look {
            name: text("name", old.name),
            slug: text("slug", old.slug),
            colour,
            country: text("country", old.country),
            time_zone: text("time_zone", old.time_zone),
            language: text("language", old.language),
            is_listed: self.field("is_listed").map_or(old.is_listed, |it| it == "on"),
        }
    }

    pub fn removes_logo(&self) -> bool {
        self.field("remove_logo").is_some()
    }

    pub fn version(&self) -> Option<&str> {
        self.field(versions::FIELD)
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }
}
