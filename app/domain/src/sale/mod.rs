//! Flash sales: timed sales of products, with an offer for each product or size.

mod input;

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

pub use self::input::{OfferInput, SaleInput};
use crate::{
    draw::Allocation,
    guards::Guards,
    id::{OfferId, SaleId, ShopId},
    local_time,
    product::Product,
    shipping::Delivery,
    shop::Shop,
    template::Phase,
};

pub const MAX_OFFERS: usize = 100;
pub const MAX_PER_PERSON_IN_ALL: u32 = 100;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SaleState)]
pub enum State {
    Draft,
    Published,
    /// It has closed, and what was unsold has gone back.
    Ended,
    Cancelled,
}

/// A flash sale with its offers. Once it is published, only its state and its offers' stock
/// change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sale {
    pub id: SaleId,
    pub shop: ShopId,
    pub state: State,
    pub name: String,
    pub opens_at: Timestamp,
    pub closes_at: Timestamp,
    pub pay_within_seconds: u32,
    pub per_person: Option<u32>,
    pub checkout_url: Option<String>,
    #[serde(default, skip_serializing_if = "Delivery::is_pickup")]
    pub delivery: Delivery,
    pub allocation: Allocation,
    pub guards: Guards,
    pub offers: Vec<Offer>,
    /// When it last changed. `None` stands for the time at which it was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    pub id: OfferId,
    /// The product, with the regular price that it had when the sale was published.
    pub product: Product,
    pub price: i64,
    /// The number of units that were set aside for the offer.
    pub stock: u32,
    pub per_person: u32,
}

impl Sale {
    /// Moves the sale on by whole weeks on the shop's clock: by one, or by as many as it takes for
    /// its opening to be still to come.
    pub fn move_to_a_later_week(&mut self, shop: &Shop, now: Timestamp) {
        let later = |time, weeks: i64| local_time::add_days(time, 7 * weeks, &shop.time_zone);
        let passed = (now.duration_since(self.opens_at).as_hours() / (7 * 24)).max(1);
        // A change of the clocks can put the count of weeks out by one.
        let weeks = (passed..passed + 2).find(|weeks| later(self.opens_at, *weeks) > now);
        let weeks = weeks.unwrap_or(passed + 2);
        (self.opens_at, self.closes_at) =
            (later(self.opens_at, weeks), later(self.closes_at, weeks));
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        match self.state {
            State::Draft => Phase::Draft,
            State::Published if now < self.opens_at => Phase::Upcoming,
            State::Published if now < self.closes_at => Phase::Open,
            _ => Phase::Closed,
        }
    }

    pub fn is_draw(&self) -> bool {
        self.allocation == Allocation::Draw
    }

    /// True if an order of this offer costs nothing and ships, so that its address takes the place
    /// of a payment. A shop's own checkout settles its orders itself, even the free ones.
    pub fn is_giveaway(&self, offer: &Offer) -> bool {
        let is_free = offer.price == 0 && self.delivery.fee() == 0;
        is_free && self.delivery.is_shipping() && self.checkout_url.is_none()
    }

    pub fn offer(&self, id: OfferId) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.id == id)
    }

    /// Returns the sale's offers of all sizes of this offer's product, in order. That is just the
    /// offer itself if the product has no sizes, and nothing if the sale has no such offer.
    pub fn sizes(&self, offer: OfferId) -> Vec<&Offer> {
        let group = self.offer(offer).map(|offer| offer.product.group());
        self.offers.iter().filter(|offer| Some(offer.product.group()) == group).collect()
    }

    /// Returns the first offer of each of its products, so that sizes count once.
    pub fn products(&self) -> Vec<&Offer> {
        let mut seen = HashSet::new();
        self.offers.iter().filter(|offer| seen.insert(offer.product.group())).collect()
    }

    /// Returns how many more units of `offer` a shopper may buy, who already has `of_offer` units
    /// of it, in any size, and `in_all` units across the sale.
    pub fn allowance(&self, offer: &Offer, of_offer: u32, in_all: u32) -> u32 {
        let across = self.per_person.map_or(u32::MAX, |most| most.saturating_sub(in_all));
        offer.per_person.saturating_sub(of_offer).min(across)
    }
}
