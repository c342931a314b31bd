//! Parses a cell as a recipient: an email address, a phone number, a username, an account id or a
//! customer id.

use std::fmt;

use dibs_domain::{
    account::{Email, Username},
    holder::Holder,
    id::AccountId,
    reference, text,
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
    /// The shop's own id for a customer, which only a member list has.
    Customer(String),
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

    /// Returns the holder that this is, unless it names an account.
    pub(crate) fn holder(&self) -> Option<Holder> {
        match self {
            Self::Email(address) => Some(Holder::Email(address.clone())),
            Self::Phone(number) => Some(Holder::Phone(number.clone())),
            Self::Customer(id) => Some(Holder::Customer(id.clone())),
            Self::Username(_) | Self::Account(_) => None,
        }
    }
}

impl From<&Holder> for Recipient {
    fn from(holder: &Holder) -> Self {
        match holder {
            Holder::Account(id) => Self::Account(*id),
            Holder::Email(address) => Self::Email(address.clone()),
            Holder::Phone(number) => Self::Phone(number.clone()),
            Holder::Customer(id) => Self::Customer(id.clone()),
        }
    }
}

impl fmt::Display for Recipient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Email(address) => write!(formatter, "email:{address}"),
            Self::Phone(number) => write!(formatter, "phone:{number}"),
            Self::Username(name) => write!(formatter, "username:{name}"),
            Self::Account(id) => write!(formatter, "account:{id}"),
            Self::Customer(id) => write!(formatter, "customer:{id}"),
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
    Customer,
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
            Self::Customer => customer(&value),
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
                Self::Username | Self::Customer => true,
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

fn customer(value: &str) -> Result<Recipient, Fault> {
    // An id such as `12e3` only looks like a number. A spreadsheet writes one as `1.2E+15`.
    let is_number = !value.contains(['e', 'E']) || value.contains('+');
    let id = text::line(if is_number { digits(value)? } else { value }, reference::MAX_CHARS);
    id.map(Recipient::Customer).map_err(|_| Fault::NotCustomerId)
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
