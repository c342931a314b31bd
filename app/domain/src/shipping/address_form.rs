//! The form on which a buyer types a delivery address.

use serde::Deserialize;

use super::{
    address::{Address, AddressInput},
    formats::Format,
};
use crate::{
    refusal::{Reason, Refusal},
    text,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AddressForm {
    pub country: String,
    pub name: String,
    pub line1: String,
    pub line2: String,
    pub city: String,
    pub region: String,
    pub postal_code: String,
    pub phone: String,
}

impl AddressForm {
    /// Returns the empty form, set to the country `home` if that is `served`.
    pub fn blank(served: &[String], home: &str) -> Self {
        let found = served.iter().find(|code| code.as_str() == home);
        Self { country: found.or(served.first()).cloned().unwrap_or_default(), ..Self::default() }
    }

    pub fn of(address: &Address) -> Self {
        let address = address.clone();
        let mut lines = address.lines.into_iter();
        Self {
            country: address.country,
            name: address.name,
            line1: lines.next().unwrap_or_default(),
            line2: Vec::from_iter(lines).join(", "),
            city: address.city,
            region: address.region.unwrap_or_default(),
            postal_code: address.postal_code.unwrap_or_default(),
            phone: address.phone.unwrap_or_default(),
        }
    }

    /// Returns what [`Address::new`] validates. Unlike the API, the form insists on a phone number
    /// where couriers need one.
    pub fn input(&self) -> Result<AddressInput, Refusal> {
        if Format::of(&self.country).needs_phone && text::filled(&self.phone).is_none() {
            return Err(Reason::Required.at("phone"));
        }
        let typed = self.clone();
        Ok(AddressInput {
            name: typed.name,
            lines: vec![typed.line1, typed.line2],
            city: typed.city,
            region: Some(typed.region),
            postal_code: Some(typed.postal_code),
            country: typed.country,
            phone: Some(typed.phone),
        })
    }
}
