//! What the café offers, and when. Days are counted back from the day of the seeding, so a negative
//! one is still to come.

use dibs_domain::spec::MAX_STOCK;
use dibs_infra::{Error, Result};
use jiff::{Span, Timestamp, ZonedDateTime};
use serde_json::{Value, json};

/// The day on which the café opens. It leaves a month to compare the last one with.
pub const FIRST_DAY: i64 = 62;
/// The last day of an offer that has no end.
pub const ENDLESS: i64 = i64::MIN;
pub const PUBLIC_CODE: &str = "WELCOME10";

/// Each product's SKU, name and price.
pub const PRODUCTS: [(&str, &str, i64); 3] = [
    ("BEANS", "House blend beans, 12 oz", 1_800),
    ("MUG", "Stoneware mug", 2_400),
    ("DRIPPER", "Pour-over kit", 3_900),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Drop,
    Code,
    /// A private coupon, which is sent to the newsletter's readers on its first day.
    List,
    Draw,
    Sale,
}

pub struct Planned {
    pub kind: Kind,
    pub name: &'static str,
    pub first_day: i64,
    pub last_day: i64,
    /// Its other fields, as the JSON API takes them.
    pub fields: Value,
}

/// Returns the offers that have a past.
pub fn offers() -> Vec<Planned> {
    let plan = |kind, name, (first_day, last_day), fields| Planned {
        kind,
        name,
        first_day,
        last_day,
        fields,
    };
    let off = |amount: i64| json!({ "kind": "amount", "amount": amount });
    let percent = |percent: i64| json!({ "kind": "percent", "percent": percent });
    let item =
        |sku: &str, price: i64| json!({ "sku": sku, "price": price, "stock": 40, "per_person": 2 });
    let beans = json!({ "offers": [item("BEANS", 1_300)] });
    vec![
        plan(
            Kind::Drop,
            "Meet the new roast",
            (FIRST_DAY, 31),
            free_coffee("A free filter coffee", 350, 400),
        ),
        plan(
            Kind::Drop,
            "Afternoon treat",
            (FIRST_DAY, 20),
            json!({ "discount": percent(15), "stock": 300, "per_person": 3 }),
        ),
        plan(
            Kind::Code,
            "Welcome to our web shop",
            (FIRST_DAY, ENDLESS),
            json!({ "discount": percent(10), "stock": 500, "public_code": PUBLIC_CODE }),
        ),
        plan(Kind::Sale, "Bean week", (47, 41), beans.clone()),
        plan(
            Kind::Drop,
            "Lunch on us",
            (30, ENDLESS),
            json!({ "discount": off(300), "min_spend": 1_200, "stock": 400, "per_person": 2, "who": "anyone" }),
        ),
        plan(Kind::Drop, "Early bird espresso", (19, 1), free_coffee("A free espresso", 300, 150)),
        plan(Kind::Sale, "Roaster’s clear-out", (18, 12), beans),
        plan(
            Kind::List,
            "Thank you, newsletter readers",
            (10, 10),
            json!({ "discount": off(500), "min_spend": 1_000, "stock": 100, "audience": "private", "valid_days": 30 }),
        ),
        plan(
            Kind::Sale,
            "Pour-over kits by post",
            (5, 3),
            json!({ "offers": [item("DRIPPER", 2_900)], "delivery": "shipping", "shipping_fee": 600, "ships_to": ["US"] }),
        ),
        plan(
            Kind::Draw,
            "Win brunch for two",
            (3, -4),
            json!({ "discount": off(4_000), "stock": 3, "allocation": "draw", "valid_days": 30 }),
        ),
        plan(
            Kind::Sale,
            "Brew at home",
            (2, -6),
            json!({ "offers": [
                item("MUG", 1_600), item("DRIPPER", 2_700), item("BEANS", 1_400),
                item("TEE-S", 1_900), item("TEE-M", 1_900), item("TEE-L", 1_900),
            ] }),
        ),
    ]
}

/// Returns the name and the fields of a deal of each kind, which start on the day of the seeding.
pub fn deals() -> [(&'static str, Value); 5] {
    let second =
        |percent: i64| json!({ "kind": "buy_get", "buy": 1, "get": 1, "percent": percent });
    let tiers =
        json!([{ "min_spend": 5_000, "amount": 500 }, { "min_spend": 10_000, "amount": 1_500 }]);
    [
        (
            "Bring a friend",
            json!({ "discount": second(100), "skus": ["Latte"], "stock": 200, "who": "anyone" }),
        ),
        (
            "Iced coffee for two",
            json!({
                "discount": second(50), "headline": "Second cup half price", "skus": ["Iced coffee"],
                "audience": "automatic", "stock": MAX_STOCK, "per_person": null, "budget": 50_000
            }),
        ),
        (
            "Office orders",
            json!({
                "discount": { "kind": "every", "spend": 3_000, "amount": 500 },
                "public_code": "OFFICE", "stock": 500, "per_person": null
            }),
        ),
        (
            "Stock up",
            json!({
                "discount": { "kind": "tiers", "tiers": tiers }, "except_tags": ["sale"],
                "public_code": "STOCKUP", "stock": 500, "budget": 100_000
            }),
        ),
        (
            "Beans for regulars",
            json!({
                "discount": { "kind": "price", "unit_price": 1_200, "max_units": 2 },
                "skus": ["BEANS"], "audience": "private", "stock": 100
            }),
        ),
    ]
}

/// Returns the fields of a coupon for a free item that is worth `value`.
pub fn free_coffee(headline: &str, value: i64, stock: i64) -> Value {
    json!({ "discount": { "kind": "free_item" }, "headline": headline, "item_value": value, "stock": stock, "per_person": 2 })
}

/// Turns the programme's days into times.
pub struct Calendar {
    /// When the seeding began, in the café's zone.
    pub start: ZonedDateTime,
}

impl Calendar {
    pub fn at(&self, day: i64, hour: i8, minute: i8) -> Result<Timestamp> {
        let date = self.start.date().saturating_sub(Span::new().days(day));
        let time = self.start.time_zone().to_timestamp(date.at(hour, minute, 0, 0));
        time.map_err(Error::failed)
    }

    /// Returns about how many people grab each drop on a day. Weekends are busy, and the café is
    /// getting busier.
    pub fn crowd(&self, day: i64) -> i64 {
        let weekday = (i64::from(self.start.weekday().to_monday_zero_offset()) - day).rem_euclid(7);
        [2, 2, 3, 3, 5, 6, 4][weekday as usize] + i64::from(day <= FIRST_DAY / 2)
    }
}
