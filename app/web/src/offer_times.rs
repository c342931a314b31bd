//! Says when an offer opens and closes, for readers who may be in another time zone than the shop.

use dibs_domain::shop::Shop;
use jiff::Timestamp;

use crate::Language;

impl Language {
    pub fn opens(self, time: Timestamp, shop: &Shop) -> String {
        self.with_zone("front-opens", self.time(time, shop), shop)
    }

    pub fn closes(self, time: Timestamp, shop: &Shop) -> String {
        self.with_zone("front-closes", self.end(time, shop), shop)
    }

    pub fn draw_closes(self, time: Timestamp, shop: &Shop) -> String {
        self.with_zone("front-draw-closes", self.end(time, shop), shop)
    }

    fn with_zone(self, key: &str, time: String, shop: &Shop) -> String {
        self.fill(key, &[("time", time.into()), ("zone", self.zone(shop).into())])
    }
}
