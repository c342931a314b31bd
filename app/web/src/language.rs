//! Chooses a request's language, and looks up messages in English or Simplified Chinese.

use std::{borrow::Cow, collections::HashMap};

use axum::http::{
    HeaderMap,
    header::{ACCEPT_LANGUAGE, COOKIE},
};
use cookie::{Cookie, SameSite, time::Duration};
use dibs_domain::locale::Locale;
use fluent_templates::{
    LanguageIdentifier, Loader, fluent_bundle::FluentValue, langid, static_loader,
};
use serde::Serialize;

static_loader! {
    static LOCALES = {
        locales: "./locales",
        fallback_language: "en",
        // Fluent's invisible Unicode isolation marks would end up in copied text and in mail.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

const COOKIE_NAME: &str = "dibs_language";
static ENGLISH: LanguageIdentifier = langid!("en");
static CHINESE: LanguageIdentifier = langid!("zh-CN");

/// Looks up translated messages for one locale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(pub Locale);

impl Language {
    pub fn from_tag(tag: &str) -> Option<Self> {
        Locale::from_tag(tag).map(Self)
    }

    /// Returns the language chosen with the language switch, or else the supported one that the
    /// browser prefers.
    pub(crate) fn asked_for(headers: &HeaderMap) -> Option<Self> {
        let text = |name| headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
        let lines = text(COOKIE).filter(|line| line.contains(COOKIE_NAME));
        let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
        let chosen = cookies.find(|cookie| cookie.name() == COOKIE_NAME);
        let mut accepted = text(ACCEPT_LANGUAGE).flat_map(accept_language::parse);
        chosen
            .and_then(|cookie| Self::from_tag(cookie.value()))
            .or_else(|| accepted.find_map(|tag| Self::from_tag(&tag)))
    }

    /// Returns the `Set-Cookie` value that remembers this choice.
    pub fn cookie(self) -> String {
        let cookie = Cookie::build((COOKIE_NAME, self.tag())).path("/").http_only(true);
        cookie.same_site(SameSite::Lax).max_age(Duration::days(365)).to_string()
    }

    pub fn tag(self) -> &'static str {
        self.0.tag()
    }

    pub fn other(self) -> Self {
        Self(if self.0 == Locale::English { Locale::Chinese } else { Locale::English })
    }

    /// Translates a message that has no arguments.
    pub fn say(self, key: &str) -> String {
        LOCALES.lookup(self.id(), key)
    }

    pub fn try_say(self, key: &str) -> Option<String> {
        LOCALES.try_lookup(self.id(), key)
    }

    /// Translates a message with the given arguments.
    pub fn fill(self, key: &str, values: &[(&'static str, FluentValue)]) -> String {
        let values = values.iter().map(|(name, value)| (Cow::Borrowed(*name), value.clone()));
        LOCALES.lookup_with_args(self.id(), key, &HashMap::from_iter(values))
    }

    /// Translates an enum's variant with the message `{group}-{variant}`. The variant's fields are
    /// the message's arguments.
    pub fn translate_variant<'a, T: Serialize>(self, group: &str, variant: &'a T) -> String
    where
        &'static str: From<&'a T>,
    {
        let fields = serde_json::json!(variant);
        let values = fields.as_object().into_iter().flatten().map(|(name, value)| {
            (name.clone().into(), value.as_i64().map_or_else(|| value.as_str().into(), Into::into))
        });
        LOCALES.lookup_with_args(
            self.id(),
            &format!("{group}-{}", <&str>::from(variant)),
            &values.collect(),
        )
    }

    fn id(self) -> &'static LanguageIdentifier {
        if self.0 == Locale::English { &ENGLISH } else { &CHINESE }
    }
}
