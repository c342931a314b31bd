//! A template's spec: everything that the merchant decides about it, after validation.

mod checking;
mod input;
mod own_codes;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

pub use self::{input::TemplateInput, own_codes::OwnCodes};
pub use crate::conditions::{MAX_SKU_CHARS, MAX_SKUS};
use crate::{
    code::CouponCode,
    conditions::Conditions,
    discount::Discount,
    draw::Allocation,
    guards::Guards,
    local_time,
    refusal::{At, Reason, Refusal},
    rules::Rules,
};

pub const MAX_NAME_CHARS: usize = 100;
pub const MAX_HEADLINE_CHARS: usize = 60;
pub const MAX_TERMS_CHARS: usize = 2_000;
/// A coupon's conditions name this many SKUs, and count the rest.
pub const SKUS_NAMED: usize = 5;
pub const MAX_STOCK: u32 = 1_000_000_000;
pub const MAX_PER_PERSON: u32 = 10_000;
/// The `per_person` of a public code or an automatic offer that anyone may use any number of times.
pub const NO_LIMIT: u32 = u32::MAX;
/// The longest validity is ten years.
pub const MAX_VALID_HOURS: u32 = 87_840;
pub const MAX_VALID_DAYS: u32 = MAX_VALID_HOURS / 24;
pub const MAX_NOTICE_DAYS: u32 = 30;
pub const DEFAULT_VALID_DAYS: u32 = 30;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Audience {
    /// Anyone may grab it.
    #[default]
    Drop,
    /// Never shown to shoppers.
    Private,
    /// Anyone who types the public code. The stock counts its uses.
    Code,
    /// Applies to any cart that it fits, with no code. The stock counts its uses.
    Automatic,
}

/// A coupon's discount and its conditions. They cannot change once anyone holds such a coupon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    pub discount: Discount,
    pub min_spend: Option<i64>,
    /// The products that the coupon applies to. With no tags either, that is the whole shop.
    pub skus: Vec<String>,
    /// The names to show for the SKUs that the shop had as products when this was last saved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub product_names: BTreeMap<String, String>,
    pub terms: String,
    pub rules: Rules,
    #[serde(default, skip_serializing_if = "Conditions::is_empty")]
    pub conditions: Conditions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validity {
    pub from: Option<Timestamp>,
    pub hours: Option<u32>,
    /// Calendar days in the shop's zone. At most one of this and `hours` is set.
    pub days: Option<u32>,
    pub until: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    pub name: String,
    // Stored versions are hashes of specs that were written without this field and the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
    /// What a free item is worth, in minor units. Only reports use it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item_value: Option<i64>,
    pub value: Value,
    pub per_person: u32,
    pub audience: Audience,
    pub allocation: Allocation,
    pub guards: Guards,
    pub public_code: Option<CouponCode>,
    pub opens_at: Option<Timestamp>,
    pub closes_at: Option<Timestamp>,
    pub validity: Validity,
    pub expiry_notice_days: Option<u32>,
    /// The most that its discounts, held and confirmed, may add up to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_codes: Option<OwnCodes>,
}

impl Audience {
    /// True if nobody is given a coupon: each use at a checkout comes out of the stock.
    pub fn counts_uses(self) -> bool {
        matches!(self, Self::Code | Self::Automatic)
    }
}

impl Value {
    /// True if some of the shop's goods are out of its scope.
    pub fn is_limited(&self) -> bool {
        !self.skus.is_empty()
            || !self.conditions.tags.is_empty()
            || self.conditions.has_exceptions()
    }
}

impl Spec {
    /// Returns the per-person limit, if there is one.
    pub fn limit(&self) -> Option<u32> {
        Some(self.per_person).filter(|most| *most != NO_LIMIT)
    }

    pub fn is_draw(&self) -> bool {
        self.allocation == Allocation::Draw
    }

    /// Returns when to warn the holder that a coupon will expire. It is `None` if the template
    /// sends no notice, or the time would not be after the coupon was issued.
    pub fn notice_at(
        &self,
        issued_at: Timestamp,
        expires_at: Timestamp,
        zone: &TimeZone,
    ) -> Option<Timestamp> {
        let time = local_time::add_days(expires_at, -i64::from(self.expiry_notice_days?), zone);
        (time > issued_at).then_some(time)
    }

    /// Returns when claiming stops: at closing, or once a new coupon would already have expired.
    pub fn ends_at(&self) -> Option<Timestamp> {
        self.closes_at.into_iter().chain(self.validity.until).min()
    }

    /// Refuses a spec whose closing or expiry is already in the past.
    pub fn check_not_over(&self, now: Timestamp) -> Result<(), Refusal> {
        in_order(Some(now), self.closes_at, Reason::InThePast).at("closes_at")?;
        in_order(Some(now), self.validity.until, Reason::InThePast).at("valid_until")
    }

    /// Refuses to publish a spec that is already over, or a draw that has nothing to be won.
    pub fn check_publishable(&self, stock: u32, now: Timestamp) -> Result<(), Refusal> {
        self.check_not_over(now)?;
        if self.is_draw() && stock == 0 { Err(Reason::DrawNeedsStock.at("stock")) } else { Ok(()) }
    }
}

impl Validity {
    /// Returns how many days a coupon lasts, or `None` if hours or only a date end it.
    pub fn lasts_days(self) -> Option<u32> {
        self.days.or((self.hours.is_none() && self.until.is_none()).then_some(DEFAULT_VALID_DAYS))
    }

    /// Returns the start and the end of the validity of a coupon issued at `now` by a shop in `zone`.
    pub fn span(self, now: Timestamp, zone: &TimeZone) -> (Timestamp, Timestamp) {
        let start = self.from.map_or(now, |from| from.max(now));
        let by_hours = self.hours.map(|hours| start + SignedDuration::from_hours(hours.into()));
        let by_days = self.lasts_days().map(|days| local_time::add_days(start, days.into(), zone));
        let lapses = by_hours.or(by_days);
        (start, lapses.into_iter().chain(self.until).min().unwrap_or(start))
    }
}

fn in_order(start: Option<Timestamp>, end: Option<Timestamp>, why: Reason) -> Result<(), Reason> {
    if start.zip(end).is_some_and(|(start, end)| end <= start) { Err(why) } else { Ok(()) }
}
