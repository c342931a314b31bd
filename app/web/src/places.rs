//! Names time zones in the reader's language, and guesses where a reader is.

use axum::http::{HeaderMap, header::ACCEPT_LANGUAGE};
use dibs_domain::{
    place::{self, Country, Zone},
    shop::Shop,
};
use jiff::Timestamp;

use crate::Language;

impl Language {
    /// Names a shop's time zone as people do, such as "New York time".
    pub fn zone(self, shop: &Shop) -> String {
        if let Some(zone) = place::zone(shop.zone_name()) {
            return self.zone_of_place(zone);
        }
        // The API also takes zones that belong to no place, such as `Etc/GMT+5`.
        let now = Timestamp::now().to_zoned_datetime(shop.time_zone.clone());
        match now.offset().seconds() {
            0 => self.say("shop-zone-greenwich"),
            _ => now.strftime("GMT%:z").to_string(),
        }
    }

    pub fn zone_of_place(self, zone: &Zone) -> String {
        self.fill("shop-zone", &[("city", zone.city.of(self.0).into())])
    }
}

/// Guesses the country from the languages that the browser asks for.
pub fn guess_country(headers: &HeaderMap) -> Option<&'static Country> {
    let asked = headers.get(ACCEPT_LANGUAGE)?.to_str().ok()?;
    place::country_of_languages(&accept_language::parse(asked))
}
