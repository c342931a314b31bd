//! Countries, currencies and time zones, under the names that people call them.
//!
//! `scripts/places.py` makes the tables from Unicode's CLDR. ICU4X has the same names, but in
//! crates with tens of megabytes of data to compile.

use std::{collections::HashMap, sync::LazyLock};

use jiff::tz::{TimeZone, TimeZoneDatabase};

use crate::{locale::Locale, money::Currency, refusal::Reason, text};

static DATABASE: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

static COUNTRIES: LazyLock<Vec<Country>> = LazyLock::new(|| {
    let country = |[code, english, chinese, currency]: [&'static str; 4]| Country {
        code,
        name: Name { english, chinese },
        currency,
    };
    rows(include_str!("countries.tsv")).map(country).collect()
});

static ZONES: LazyLock<Vec<Zone>> = LazyLock::new(|| {
    let zone = |[id, english, chinese, country, other_ids]: [&'static str; 5]| Zone {
        id,
        city: Name { english, chinese },
        country,
        other_ids,
    };
    rows(include_str!("zones.tsv")).map(zone).collect()
});

static ZONES_BY_ID: LazyLock<HashMap<&str, &Zone>> = LazyLock::new(|| {
    zones().iter().flat_map(|zone| zone.ids().map(move |id| (id, zone))).collect()
});

/// A name in each language.
#[derive(Clone, Copy)]
pub struct Name {
    english: &'static str,
    chinese: &'static str,
}

impl Name {
    pub fn of(self, locale: Locale) -> &'static str {
        match locale {
            Locale::English => self.english,
            Locale::Chinese => self.chinese,
        }
    }
}

pub struct Country {
    /// Its ISO 3166-1 alpha-2 code. Kosovo has none, and goes by `XK`, as it does with banks.
    pub code: &'static str,
    pub name: Name,
    /// The code of the currency that its shops usually charge in.
    pub currency: &'static str,
}

impl Country {
    /// Returns the zone in which most of its people live.
    pub fn main_zone(&self) -> Option<&'static Zone> {
        // The tz database has no entry for Kosovo, which keeps the same time as this one.
        let code = if self.code == "XK" { "RS" } else { self.code };
        zones().iter().find(|zone| zone.country == code)
    }
}

pub struct Zone {
    pub id: &'static str,
    pub city: Name,
    pub country: &'static str,
    other_ids: &'static str,
}

impl Zone {
    /// Lists its id, and the older ones that browsers and stored shops may still use.
    pub fn ids(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.id].into_iter().chain(self.other_ids.split_whitespace())
    }
}

pub fn countries() -> &'static [Country] {
    &COUNTRIES
}

pub fn country(code: &str) -> Option<&'static Country> {
    countries().iter().find(|country| country.code == code)
}

/// Lists the zones that are named for a place, by country, with each country's main zone first.
pub fn zones() -> &'static [Zone] {
    &ZONES
}

/// Finds a zone by any of its ids.
pub fn zone(id: &str) -> Option<&'static Zone> {
    ZONES_BY_ID.get(id).copied()
}

/// Finds a zone in the database that is built into Dibs, so that every node has the same zones and
/// the same rules. `TimeZone::get` would ask the system, whose database may lack some.
pub fn time_zone(typed: &str) -> Result<TimeZone, Reason> {
    let zone = DATABASE.get(&text::plain(typed).replace(' ', "_")).ok();
    let is_a_place = |zone: &TimeZone| zone.iana_name().is_some_and(|name| name != "Factory");
    zone.filter(is_a_place).ok_or(Reason::UnknownTimeZone)
}

/// Lists the code and name of each currency that a shop might trade in today.
pub fn currencies() -> impl Iterator<Item = (&'static str, Name)> {
    let is_current = |code: &str| {
        countries().iter().any(|country| country.currency == code)
            || Currency::current().any(|currency| currency.code() == code)
    };
    currency_names().filter(move |(code, _)| is_current(code))
}

/// Returns a currency's name, or its code if it has gone out of use.
pub fn currency_name(currency: Currency, locale: Locale) -> &'static str {
    let found = currency_names().find(|(code, _)| *code == currency.code());
    found.map_or(currency.code(), |(_, name)| name.of(locale))
}

/// Guesses a person's country from their language tags, such as `en-GB`, the preferred one first.
pub fn country_of_languages(tags: &[String]) -> Option<&'static Country> {
    tags.iter().find_map(|tag| {
        let tag = tag.to_ascii_uppercase();
        let named = tag.split(['-', '_']).skip(1).find_map(country);
        let implied = match tag.split(['-', '_']).next()? {
            "ZH" if tag.contains("HANT") => "TW",
            "ZH" => "CN",
            "JA" => "JP",
            "KO" => "KR",
            "VI" => "VN",
            same @ ("DE" | "FI" | "FR" | "HU" | "ID" | "IT" | "NL" | "PL" | "TH" | "TR") => same,
            _ => "",
        };
        named.or_else(|| country(implied))
    })
}

fn currency_names() -> impl Iterator<Item = (&'static str, Name)> {
    rows(include_str!("currencies.tsv"))
        .map(|[code, english, chinese]: [&'static str; 3]| (code, Name { english, chinese }))
}

/// Splits a table into cells, leaving out its heading. A short row ends in empty cells.
fn rows<const CELLS: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; CELLS]> {
    table.lines().skip(1).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}
