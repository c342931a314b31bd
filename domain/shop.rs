//! A merchant's space.

use isocountry::CountryCode;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::{
    id::ShopId,
    money::Currency,
    refusal::{At, Reason, Refusal},
    text,
};

pub const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShopInput {
    pub name: String,
    pub currency: String,
    pub time_zone: String,
    pub country: String,
    /// The username of the merchant that the operator opens the shop for; else the caller.
    pub owner: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shop {
    pub id: ShopId,
    pub name: String,
    pub currency: Currency,
    #[serde(with = "jiff::fmt::serde::tz::required")]
    pub time_zone: TimeZone,
    /// ISO 3166-1 alpha-2.
    pub country: String,
}

impl Shop {
    pub fn new(id: ShopId, input: &ShopInput) -> Result<Self, Refusal> {
        Ok(Self {
            id,
            name: text::line(&input.name, MAX_NAME_CHARS).at("name")?,
            currency: Currency::parse(&input.currency).at("currency")?,
            time_zone: time_zone(&input.time_zone).at("time_zone")?,
            country: country(&input.country).at("country")?,
        })
    }

    pub fn zone_name(&self) -> &str {
        self.time_zone.iana_name().unwrap_or_default()
    }
}

pub fn time_zone(typed: &str) -> Result<TimeZone, Reason> {
    let zone = TimeZone::get(&text::plain(typed).replace(' ', "_")).ok();
    zone.filter(|zone| zone.iana_name().is_some()).ok_or(Reason::UnknownTimeZone)
}

fn country(typed: &str) -> Result<String, Reason> {
    let country = CountryCode::for_alpha2_caseless(&text::plain(typed));
    country.map(|country| country.alpha2().to_owned()).map_err(|_| Reason::UnknownCountry)
}

/// Every country's code and English name.
pub fn countries() -> impl Iterator<Item = (&'static str, &'static str)> {
    CountryCode::iter().map(|country| (country.alpha2(), country.name()))
}
