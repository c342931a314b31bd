//! The fields that each provider has, and how what is typed into each is read.

use strum::IntoEnumIterator;
use url::Host;

use super::provider::Provider;
use crate::{account::Email, refusal::Reason, text, text_kind::TextKind};

const MAX_CHARS: usize = 255;
const MAX_SECRET_CHARS: usize = 500;
/// Standard Webhooks asks for a key of 24 bytes or more, which is this many characters of Base64.
const MIN_SIGNING_SECRET_CHARS: usize = 32;

/// Checks one field that was filled in, and returns its value as it is stored.
type Read = fn(&str) -> Result<String, Reason>;

pub struct Rule {
    pub name: &'static str,
    pub is_required: bool,
    pub read: Read,
}

fn required(name: &'static str, read: Read) -> Rule {
    Rule { name, is_required: true, read }
}

fn optional(name: &'static str, read: Read) -> Rule {
    Rule { name, is_required: false, read }
}

/// Returns the rules of all of a provider's fields but its secret.
pub fn rules(provider: Provider) -> Vec<Rule> {
    match provider {
        Provider::Smtp => vec![
            required("host", host),
            optional("port", port),
            optional("user", line),
            required("sender", mail_sender),
            optional("encryption", encryption),
        ],
        Provider::Twilio => vec![
            required("user", line),
            required("from", text_sender),
            optional("code_from", text_sender),
            optional("address", origin),
        ],
        Provider::Aliyun => {
            let template = |kind: TextKind| Rule {
                is_required: kind == TextKind::Code,
                ..optional(kind.name(), line)
            };
            let mut rules =
                vec![required("user", line), required("sign", line), optional("address", origin)];
            rules.extend(TextKind::iter().map(template));
            rules
        }
        Provider::Gateway => vec![required("address", address)],
    }
}

/// Reads a provider's password, token or key.
pub fn secret(provider: Provider, typed: &str) -> Result<String, Reason> {
    let secret = text::line(typed, MAX_SECRET_CHARS)?;
    let key = secret.trim_start_matches("whsec_");
    let is_signing_secret = key.len() >= MIN_SIGNING_SECRET_CHARS
        && key.len().is_multiple_of(4)
        && key.trim_end_matches('=').chars().all(|c| c.is_ascii_alphanumeric() || "+/".contains(c));
    match provider {
        Provider::Gateway if !is_signing_secret => Err(Reason::NotSigningSecret),
        _ => Ok(secret),
    }
}

fn line(typed: &str) -> Result<String, Reason> {
    text::line(typed, MAX_CHARS)
}

fn host(typed: &str) -> Result<String, Reason> {
    let host = Host::parse(&text::plain(&line(typed)?));
    host.map(|host| host.to_string()).map_err(|_| Reason::NotHost)
}

fn port(typed: &str) -> Result<String, Reason> {
    Ok(text::within(text::whole_number(typed)?, 1..=65_535)?.to_string())
}

fn encryption(typed: &str) -> Result<String, Reason> {
    let is_known = ["auto", "tls", "starttls", "none"].contains(&typed);
    if is_known { Ok(typed.to_owned()) } else { Err(Reason::Required) }
}

/// Reads `name@example.com` or `Name <name@example.com>`. The name is quoted, so that it may hold
/// commas and full stops.
fn mail_sender(typed: &str) -> Result<String, Reason> {
    let typed = line(typed)?.replace('＜', "<").replace('＞', ">");
    let (name, address) = typed.rsplit_once('<').unwrap_or(("", typed.as_str()));
    let (name, address) =
        (name.replace(['"', '\\'], ""), Email::parse(address.trim_end_matches('>'))?);
    Ok(match name.trim() {
        "" => address.as_str().to_owned(),
        name => format!("\"{name}\" <{}>", address.as_str()),
    })
}

/// Reads a number, a sender's name or a messaging service's id. A number loses its punctuation.
fn text_sender(typed: &str) -> Result<String, Reason> {
    let sender = text::plain(&line(typed)?);
    Ok(match sender.starts_with('+') {
        true => sender.replace([' ', '(', ')', '-', '.'], ""),
        false => sender,
    })
}

/// Reads a web address. It is shown again, so it may hold no password and no fragment, which is
/// where the variable has a gateway's secret.
fn address(typed: &str) -> Result<String, Reason> {
    let url = text::web_address(&line(typed)?)?;
    match url.username().is_empty() && url.password().is_none() && url.fragment().is_none() {
        true => Ok(url.into()),
        false => Err(Reason::SecretInAddress),
    }
}

/// Reads the address of a provider's API, and drops any path.
fn origin(typed: &str) -> Result<String, Reason> {
    Ok(text::web_address(&line(typed)?)?.origin().ascii_serialization())
}
