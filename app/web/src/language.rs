//! English and Simplified Chinese.

use std::{borrow::Cow, collections::HashMap};

use axum::http::{
    HeaderMap,
    header::{ACCEPT_LANGUAGE, COOKIE},
};
use cookie::{Cookie, SameSite, time::Duration};
use fluent_templates::{
    LanguageIdentifier, Loader, fluent_bundle::FluentValue, langid, static_loader,
};

static_loader! {
    static LOCALES = {
        locales: "./locales",
        fallback_language: "en",
        // The invisible isolation marks would end up in copied text and in mail.
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

const COOKIE_NAME: &str = "dibs_language";
static ENGLISH: LanguageIdentifier = langid!("en");
static CHINESE: LanguageIdentifier = langid!("zh-CN");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    /// The one chosen with the switch, else the browser's best that Dibs speaks, else English.
    pub fn of_request(headers: &HeaderMap) -> Self {
        let text = |name| headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
        let mut cookies = text(COOKIE).flat_map(Cookie::split_parse).flatten();
        let chosen = cookies.find(|cookie| cookie.name() == COOKIE_NAME);
        let mut accepted = text(ACCEPT_LANGUAGE).flat_map(accept_language::parse);
        chosen
            .and_then(|cookie| Self::from_tag(cookie.value()))
            .or_else(|| accepted.find_map(|tag| Self::from_tag(&tag)))
            .unwrap_or(Self::English)
    }

    /// The `Set-Cookie` value that remembers this choice.
    pub fn cookie(self) -> String {
        let cookie = Cookie::build((COOKIE_NAME, self.tag())).path("/").http_only(true);
        cookie.same_site(SameSite::Lax).max_age(Duration::days(365)).to_string()
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    pub fn other(self) -> Self {
        if self == Self::English { Self::Chinese } else { Self::English }
    }

    pub fn say(self, key: &str) -> String {
        LOCALES.lookup(self.id(), key)
    }

    pub fn try_say(self, key: &str) -> Option<String> {
        LOCALES.try_lookup(self.id(), key)
    }

    pub fn fill(self, key: &str, values: &[(&'static str, FluentValue)]) -> String {
        let values = values.iter().map(|(name, value)| (Cow::Borrowed(*name), value.clone()));
        self.fill_from(key, values.collect())
    }

    pub(crate) fn fill_from(
        self,
        key: &str,
        values: HashMap<Cow<'static, str>, FluentValue>,
    ) -> String {
        LOCALES.lookup_with_args(self.id(), key, &values)
    }

    fn id(self) -> &'static LanguageIdentifier {
        if self == Self::English { &ENGLISH } else { &CHINESE }
    }
}
