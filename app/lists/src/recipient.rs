//! Parses a cell as a recipient: an email address, a phone number, a username or an account id.

use std::fmt;

use dibs_domain::{
    account::{Email, Username},
    id::AccountId,
};
use serde::{Deserialize, Serialize};

use crate::{
    Fault, cell,
    phone::{self, Country},
};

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
    /// Reads one `email`, `phone`, `username` or `account` as a value in a list would be read.
    pub fn read(kind: &str, typed: &str, country: &str) -> Option<Result<Self, Fault>> {
        let kind = match kind {
            "email" => Kind::Email,
            "phone" => Kind::Phone,
            "username" => Kind::Username,
            "account" => Kind::Account,
            _ => return None,
        };
        Some(kind.read(typed, country.parse().ok()).map(|contact| contact.recipient))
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

/// One way to reach a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contact {
    pub recipient: Recipient,
    /// True for a phone number that cannot be a mobile's.
    pub is_landline: bool,
}

impl Contact {
    pub fn is_email(&self) -> bool {
        matches!(self.recipient, Recipient::Email(_))
    }

    pub fn is_phone(&self) -> bool {
        matches!(self.recipient, Recipient::Phone(_))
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

impl Kind {
    pub fn may_be_phone(self) -> bool {
        matches!(self, Self::Contact | Self::Phone)
    }

    /// Reads one value.
    pub fn read(self, value: &str, country: Country) -> Result<Contact, Fault> {
        let value = cell::bare(value);
        let recipient = match self {
            Self::Email => email(&value),
            Self::Contact if value.contains('@') => email(&value),
            Self::Contact | Self::Phone => {
                let found = phone::read(digits(&value)?, country).ok_or(Fault::NotPhone)?;
                let recipient = Recipient::Phone(found.e164);
                return Ok(Contact { recipient, is_landline: found.is_landline });
            }
            Self::Username => Username::parse(&value)
                .map(|name| Recipient::Username(name.as_str().to_owned()))
                .map_err(|_| Fault::NotUsername),
            Self::Account => {
                digits(&value)?.parse().map(Recipient::Account).map_err(|_| Fault::NotAccountId)
            }
        };
        recipient.map(|recipient| Contact { recipient, is_landline: false })
    }

    /// Reads the values in a cell, in order. It returns none for a cell that does not even try to
    /// hold a value of this kind, such as "n/a", and a fault for a value that is mistyped.
    pub fn read_cell(self, cell: &str, country: Country) -> Vec<Result<Contact, Fault>> {
        let cell = cell::bare(cell);
        if !self.is_attempted_by(&cell) {
            return Vec::new();
        }
        let whole = self.read(&cell, country);
        match whole.is_err().then(|| cell::several_values(&cell)).flatten() {
            Some(values) => values.into_iter().map(|value| self.read(value, country)).collect(),
            None => vec![whole],
        }
    }

    /// Returns a cell's first value, if it is valid.
    pub fn first_valid(self, cell: &str, country: Country) -> Option<Contact> {
        self.read_cell(cell, country).into_iter().next()?.ok()
    }

    /// True if a bare cell looks like a value of this kind, whether valid or mistyped.
    pub fn is_attempted_by(self, cell: &str) -> bool {
        !cell::is_placeholder(cell)
            && match self {
                Self::Email => cell::looks_like_address(cell),
                Self::Contact => cell::looks_like_address(cell) || cell::looks_like_number(cell),
                Self::Phone => cell::looks_like_number(cell),
                Self::Username => true,
                Self::Account => cell.contains(|c: char| c.is_ascii_digit()),
            }
    }
}

/// Returns a cell's first value, if it is an address or a phone number beyond doubt. This is the
/// test for cells that no heading explains, since many a plain number is a valid landline.
pub fn evident_contact(cell: &str, country: Country) -> Option<Contact> {
    let contact = Kind::Contact.first_valid(cell, country)?;
    (!contact.is_landline || phone::is_written_for_dialling(&cell::bare(cell))).then_some(contact)
}

fn email(value: &str) -> Result<Recipient, Fault> {
    let named = value.strip_suffix('>').and_then(|value| value.split_once('<'));
    // A mail program repeats the address as the name, if it knows no other.
    let is_one = |(name, address): &(&str, &str)| {
        !name.contains('@') || cell::bare(name).eq_ignore_ascii_case(address)
    };
    let address = named.filter(is_one).map_or(value, |(_, address)| address);
    let address =
        Email::parse(address.trim_start_matches("mailto:")).map_err(|_| Fault::NotEmail)?;
    Ok(Recipient::Email(address.as_str().to_owned()))
}

/// Strips the decimal zeros that a spreadsheet adds to a number. Refuses one in scientific
/// notation, whose digits are lost.
fn digits(value: &str) -> Result<&str, Fault> {
    if value.contains(['e', 'E']) && value.replace(',', ".").parse::<f64>().is_ok() {
        return Err(Fault::LostDigits);
    }
    let mut whole =
        [".0", ".00", ",0", ",00"].into_iter().filter_map(|end| value.strip_suffix(end));
    Ok(whole.find(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(value))
}
