//! One issued coupon, and the states it passes through.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{
    code::CouponCode,
    holder::Holder,
    id::{CouponId, TemplateId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(EnumIter, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Unused,
    Held,
    Used,
    /// Never stored: it follows from the clock.
    Expired,
    Revoked,
}

/// Where a wallet shows a coupon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Shelf {
    #[default]
    Usable,
    Used,
    Expired,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coupon {
    pub id: CouponId,
    pub template: TemplateId,
    pub code: CouponCode,
    pub holder: Option<Holder>,
    /// As stored; [`Self::status`] adds the clock.
    pub state: Status,
    pub issued_at: Timestamp,
    pub valid_from: Timestamp,
    pub expires_at: Timestamp,
}

impl Coupon {
    pub fn status(&self, now: Timestamp) -> Status {
        if self.state == Status::Unused && now >= self.expires_at {
            Status::Expired
        } else {
            self.state
        }
    }

    pub fn shelf(&self, now: Timestamp) -> Shelf {
        match self.status(now) {
            Status::Unused | Status::Held => Shelf::Usable,
            Status::Used => Shelf::Used,
            Status::Expired | Status::Revoked => Shelf::Expired,
        }
    }
}
