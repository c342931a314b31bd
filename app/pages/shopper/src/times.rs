//! A shop's times as shoppers read them, who may be in another zone.

use dibs_domain::shop::Shop;
use dibs_web::Language;

/// Fills the message `key` with a formatted `time`, followed by the name of the shop's zone.
pub fn zoned(language: Language, key: &str, time: String, shop: &Shop) -> String {
    let values = [("time", time.into()), ("zone", language.zone(shop).into())];
    language.fill(key, &[("time", language.fill("shopper-zoned-time", &values).into())])
}

/// Names the zone of the times on a coupon's face, which have no room for it.
pub fn zone_note(language: Language, shop: &Shop) -> String {
    language.fill("shopper-zone-note", &[("zone", language.zone(shop).into())])
}
