//! Parses a cell as a recipient: an email address, a phone number, a username or an account id.

use std::fmt;

use dibs_domain::{
    account::{Email, Username},
    id::AccountId,
    text,
};
use phonenumber::{Mode, PhoneNumber, country, metadata::DATABASE};
use serde::{Deserialize, Serialize};

use crate::Fault;

/// No address or number needs a longer cell, however it is formatted.
const MAX_CELL_BYTES: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    Email(String),
    /// A phone number in E.164 format.
    Phone(String),
    Username(String),
    Account(AccountId),
}

impl Recipient {
    /// Reads one `email`, `phone`, `username` or `account` as a list's cell would be read.
    pub fn read(kind: &str, typed: &str, country: &str) -> Option<Result<Self, Fault>> {
        let kind = match kind {
            "email" => Kind::Email,
            "phone" => Kind::Phone,
            "username" => Kind::Username,
            "account" => Kind::Account,
            _ => return None,
        };
        Some(kind.read(typed, country.parse().ok()))
    }
}

impl fmt::Display for Recipient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Email(address) => write!(formatter, "email:{address}"),
            Self::Phone(number) => write!(formatter, "phone:{number}"),
            Self::Username(name) => write!(formatter, "username:{name}"),
            Self::Account(id) => write!(formatter, "account:{id}"),
        }
    }
}

/// The kind of recipient that a column holds. A row's columns are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Email,
    /// The column mixes email addresses and phone numbers.
    Contact,
    Phone,
    Username,
    Account,
}

/// The country assumed for phone numbers that have no country code.
pub type Country = Option<country::Id>;

impl Kind {
    pub fn read(self, cell: &str, country: Country) -> Result<Recipient, Fault> {
        let cell = bare(if cell.len() > MAX_CELL_BYTES { "?" } else { cell });
        match self {
            Self::Email => email(&cell),
            Self::Contact if cell.contains('@') => email(&cell),
            Self::Contact | Self::Phone => phone(digits(&cell)?, country).ok_or(Fault::NotPhone),
            Self::Username => Username::parse(&cell)
                .map(|name| Recipient::Username(name.as_str().to_owned()))
                .map_err(|_| Fault::NotUsername),
            Self::Account => {
                digits(&cell)?.parse().map(Recipient::Account).map_err(|_| Fault::NotAccountId)
            }
        }
    }
}

/// Strips the invisible marks that come with pasting, and the quotes and prefixes that make a
/// spreadsheet keep a number as text.
fn bare(cell: &str) -> String {
    let is_invisible = |c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    let cell = text::plain(cell).replace(is_invisible, "");
    cell.trim_start_matches(['=', '`']).trim_matches(['"', '\'']).trim().to_owned()
}

fn email(cell: &str) -> Result<Recipient, Fault> {
    let named = cell.strip_suffix('>').and_then(|cell| cell.split_once('<'));
    let address =
        named.filter(|(name, _)| !name.contains('@')).map_or(cell, |(_, address)| address);
    let address =
        Email::parse(address.trim_start_matches("mailto:")).map_err(|_| Fault::NotEmail)?;
    Ok(Recipient::Email(address.as_str().to_owned()))
}

/// Strips the decimal zeros that a spreadsheet adds to a number. Refuses one in scientific
/// notation, whose digits are lost.
fn digits(cell: &str) -> Result<&str, Fault> {
    if cell.contains(['e', 'E']) && cell.replace(',', ".").parse::<f64>().is_ok() {
        return Err(Fault::LostDigits);
    }
    let whole = [".0", ".00", ",00"].into_iter().filter_map(|zeros| cell.strip_suffix(zeros));
    Ok(whole
        .into_iter()
        .find(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(cell))
}

fn phone(cell: &str, country: Country) -> Option<Recipient> {
    let is_filler =
        |c: char| c.is_whitespace() || matches!(c, '-' | '.' | ',' | '(' | ')' | '/' | '‐'..='―');
    let number = cell.trim_start_matches("tel:").replace(is_filler, "");
    if !number.trim_start_matches('+').bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Given a country, the library also strips that country's prefixes from a foreign number.
    let abroad = |digits: &str| valid(None, &format!("+{digits}"));
    let home_code = country.and_then(|id| Some(DATABASE.by_id(id.as_ref())?.country_code()));
    let exit_code = if home_code == Some(1) { "011" } else { "+" };
    let dialled =
        ["+", "00", exit_code].into_iter().find_map(|prefix| abroad(number.strip_prefix(prefix)?));
    let at_home = || {
        let (code, national) =
            (home_code?.to_string(), Some(&number).filter(|n| !n.starts_with('+'))?);
        // A numeric cell loses its plus sign. Only the shop's own country code is safe to assume.
        let unplussed = national.starts_with(&code).then(|| abroad(national)).flatten();
        unplussed
            .or_else(|| valid(country, &format!("+{code}{national}")))
            .or_else(|| valid(country, national))
    };
    let number = dialled.or_else(at_home)?;
    Some(Recipient::Phone(number.format().mode(Mode::E164).to_string()))
}

fn valid(country: Country, number: &str) -> Option<PhoneNumber> {
    phonenumber::parse(country, number).ok().filter(phonenumber::is_valid)
}
