//! A merchant's space.

use isocountry::CountryCode;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::{
    id::ShopId,
    locale::Locale,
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
    /// Of its mail; by default, Chinese for a shop in China and English elsewhere.
    pub language: Option<String>,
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
    pub language: Locale,
}

impl Shop {
    pub fn new(id: ShopId, input: &ShopInput) -> Result<Self, Refusal> {
        let country = country(&input.country).at("country")?;
        let language = match input.language.as_deref().and_then(text::filled) {
            Some(tag) => Locale::from_tag(tag).ok_or(Reason::UnknownLanguage).at("language")?,
            None if country == "CN" => Locale::Chinese,
            None => Locale::English,
        };
        Ok(Self {
            id,
            name: text::line(&input.name, MAX_NAME_CHARS).at("name")?,
            currency: Currency::parse(&input.currency).at("currency")?,
            time_zone: time_zone(&input.time_zone).at("time_zone")?,
            country,
            language,
        })
    }

    pub fn zone_name(&self) -> &str {
        self.time_zone.iana_name().unwrap_or_default()
    }
}

pub fn time_zone(typed: &str) -> Result<TimeZone, Reason> {
    let zone = TimeZone::get(&text::plain(typed).replace(' ', "_")).ok();
    // The system's database also has names that mean something else on each machine.
    let is_a_place = |name: &str| !matches!(name, "localtime" | "posixrules" | "Factory");
    zone.filter(|zone| zone.iana_name().is_some_and(is_a_place)).ok_or(Reason::UnknownTimeZone)
}

pub fn country(typed: &str) -> Result<String, Reason> {
    let country = CountryCode::for_alpha2_caseless(&text::plain(typed));
    country.map(|country| country.alpha2().to_owned()).map_err(|_| Reason::UnknownCountry)
}

/// Every country's code and English name.
pub fn countries() -> impl Iterator<Item = (&'static str, &'static str)> {
    CountryCode::iter().map(|country| (country.alpha2(), country.name()))
}

/// The zones that are named for a place, without the old aliases and fixed offsets.
pub fn time_zones() -> impl Iterator<Item = String> {
    const REGIONS: [&str; 9] = [
        "Africa",
        "America",
        "Arctic",
        "Asia",
        "Atlantic",
        "Australia",
        "Europe",
        "Indian",
        "Pacific",
    ];
    let names = jiff::tz::db().available().map(|name| name.to_string());
    names.filter(|name| name.split_once('/').is_some_and(|(region, _)| REGIONS.contains(&region)))
}
