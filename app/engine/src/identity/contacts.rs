//! Reads an email address or a phone number as a person types it.

use dibs_domain::{contact::Contact, refusal::Reason, text};
use dibs_lists::Recipient;

/// Nothing longer can be an address, even with a name in front of it.
const MAX_CHARS: usize = 400;

/// Reads `email:…`, `phone:…`, or a bare address or number, as a list's cell is read. So a code goes
/// to the very holder that a shop's coupons went to. A number with no country code is taken to be
/// in `country`, which may be empty.
pub fn read(typed: &str, country: &str) -> Result<Contact, Reason> {
    let typed = text::plain(&text::line(typed, MAX_CHARS)?);
    let named = typed.split_once(':').map(|(kind, rest)| (kind.trim().to_lowercase(), rest));
    let (kind, value, wrong) = match named {
        Some((kind, rest)) if kind == "email" => ("email", rest, Reason::NotEmail),
        Some((kind, rest)) if kind == "phone" => ("phone", rest, Reason::NotPhone),
        _ if typed.contains('@') => ("email", typed.as_str(), Reason::NotEmail),
        _ if typed.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '(')) => {
            ("phone", typed.as_str(), Reason::NotPhone)
        }
        _ => ("phone", typed.as_str(), Reason::NotContact),
    };
    match Recipient::read(kind, value, country) {
        Some(Ok(Recipient::Email(address))) => Ok(Contact::Email(address)),
        Some(Ok(Recipient::Phone(number))) => Ok(Contact::Phone(number)),
        _ => Err(wrong),
    }
}
