//! The ways of reaching a person.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::holder::Holder;

/// An email address in lower case, or a phone number in E.164 form. It is written as its holder is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Holder", into = "Holder")]
pub enum Contact {
    Email(String),
    Phone(String),
}

impl Contact {
    /// Returns the address or the number alone, without its kind.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Email(text) | Self::Phone(text) => text,
        }
    }

    pub fn holder(&self) -> Holder {
        self.clone().into()
    }
}

impl Holder {
    /// Returns the address or the number, if the holder is one.
    pub fn contact(&self) -> Option<Contact> {
        Contact::try_from(self.clone()).ok()
    }
}

impl From<Contact> for Holder {
    fn from(contact: Contact) -> Self {
        match contact {
            Contact::Email(address) => Self::Email(address),
            Contact::Phone(number) => Self::Phone(number),
        }
    }
}

impl TryFrom<Holder> for Contact {
    type Error = &'static str;

    fn try_from(holder: Holder) -> Result<Self, Self::Error> {
        match holder {
            Holder::Email(address) => Ok(Self::Email(address)),
            Holder::Phone(number) => Ok(Self::Phone(number)),
            Holder::Account(_) | Holder::Customer(_) => Err("not an address or a number"),
        }
    }
}

impl fmt::Display for Contact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.holder().fmt(formatter)
    }
}
