//! Made-up addresses for the café's orders that go by post.

use dibs_domain::{locale::Locale, order::Order};
use dibs_infra::Result;
use serde_json::json;

use super::cafe::input;
use crate::{goods::shipping, ops::context::OpsContext};

const RECIPIENTS: [&str; 4] = ["Ana Ruiz", "Ben Okafor", "Chloe Park", "Dev Patel"];
/// Each city with its state and ZIP code.
const CITIES: [[&str; 3]; 3] =
    [["Portland", "OR", "97205"], ["Austin", "TX", "78701"], ["Chicago", "IL", "60607"]];

pub(super) async fn give_address(cx: &OpsContext, order: &Order) -> Result<()> {
    let [city, region, postal_code] = CITIES[rand::random_range(..CITIES.len())];
    let name = RECIPIENTS[rand::random_range(..RECIPIENTS.len())];
    let street = format!("{} Example Street", rand::random_range(1..900_u32));
    let address = input(json!({
        "name": name, "lines": [street], "city": city, "region": region, "postal_code": postal_code, "country": "US",
    }))?;
    shipping::set_address(&cx.goods, order.buyer, order.id, &address, Locale::English)
        .await
        .map(drop)
}
