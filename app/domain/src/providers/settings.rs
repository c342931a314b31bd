//! One provider's settings: how a form becomes them, and how they become a URL.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::form_urlencoded::byte_serialize;

use super::{fields, provider::Provider};
use crate::{
    refusal::{At, Reason, Refusal},
    text,
};

/// The name of the field for the password, the token or the key.
pub const SECRET_FIELD: &str = "secret";

/// The values of a form's fields, by name.
pub type Fields = BTreeMap<String, String>;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderSettings {
    pub provider: Provider,
    /// The fields that were filled in. The secret is not among them, so a page may show them all.
    pub fields: Fields,
    /// This is empty for a mail server that needs no password.
    secret: String,
}

impl ProviderSettings {
    /// Reads a form. An empty secret stands for the `stored` one, where that would go to the same
    /// place as before.
    pub fn read(
        provider: Provider,
        typed: &Fields,
        stored: Option<&Self>,
    ) -> Result<Self, Refusal> {
        let filled = |name: &str| typed.get(name).and_then(|value| text::filled(value));
        let mut settings = Self { provider, fields: Fields::new(), secret: String::new() };
        for rule in fields::rules(provider) {
            if let Some(value) = filled(rule.name) {
                settings.fields.insert(rule.name.to_owned(), (rule.read)(value).at(rule.name)?);
            } else if rule.is_required {
                return Err(Reason::Required.at(rule.name));
            }
        }
        let is_anonymous = provider == Provider::Smtp && settings.field("user").is_empty();
        settings.secret = match (filled(SECRET_FIELD), stored.filter(|it| it.has_secret())) {
            (None, _) if is_anonymous => String::new(),
            (Some(_), _) if is_anonymous => return Err(Reason::Required.at("user")),
            (Some(secret), _) => fields::secret(provider, secret).at(SECRET_FIELD)?,
            (None, Some(stored)) if settings.may_keep_secret_of(stored) => stored.secret.clone(),
            (None, Some(stored)) if stored.provider == provider => {
                return Err(Reason::EnterSecretAgain.at(SECRET_FIELD));
            }
            (None, _) => return Err(Reason::Required.at(SECRET_FIELD)),
        };
        Ok(settings)
    }

    /// False if a stored secret would go to another server, or would lose its encryption. Either
    /// would be a way to read it.
    fn may_keep_secret_of(&self, stored: &Self) -> bool {
        let is_same = |name: &str| self.field(name) == stored.field(name);
        self.provider == stored.provider
            && ["host", "address", "user"].into_iter().all(is_same)
            && (is_same("encryption") || self.field("encryption") != "none")
    }

    pub fn has_secret(&self) -> bool {
        !self.secret.is_empty()
    }

    /// Returns a field's value, which is empty if it was not filled in.
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    /// Writes the settings as `DIBS_SMTP_URL` or `DIBS_SMS_URL` would have them, secret included.
    pub fn url(&self) -> String {
        match self.provider {
            Provider::Smtp => self.smtp_url(),
            Provider::Twilio => self.api_url("api.twilio.com"),
            Provider::Aliyun => self.api_url("dysmsapi.aliyuncs.com"),
            Provider::Gateway => format!("{}#{}", self.field("address"), encode(&self.secret)),
        }
    }

    fn smtp_url(&self) -> String {
        let (scheme, query) = match (self.field("encryption"), self.field("port")) {
            ("none", _) => ("smtp", "?tls=none"),
            ("tls", _) | ("auto" | "", "465") => ("smtps", ""),
            _ => ("smtp", "?tls=required"),
        };
        let port = self.fields.get("port").map(|port| format!(":{port}")).unwrap_or_default();
        format!("{scheme}://{}{}{port}{query}", self.credentials(), self.field("host"))
    }

    fn api_url(&self, host: &str) -> String {
        let option = |(name, value): (&String, &String)| match name.as_str() {
            "user" => None,
            "address" => Some(format!("endpoint={}", encode(value))),
            name => Some(format!("{name}={}", encode(value))),
        };
        let query = Vec::from_iter(self.fields.iter().filter_map(option)).join("&");
        format!("{}://{}{host}?{query}", self.provider.name(), self.credentials())
    }

    fn credentials(&self) -> String {
        match self.has_secret() {
            true => format!("{}:{}@", encode(self.field("user")), encode(&self.secret)),
            false => String::new(),
        }
    }
}

/// Percent-encodes a part of a URL. A space must not become a plus sign, which is read as itself.
fn encode(text: &str) -> String {
    String::from_iter(byte_serialize(text.as_bytes())).replace('+', "%20")
}
