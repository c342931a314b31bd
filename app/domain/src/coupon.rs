//! One issued coupon, and the states it passes through.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{
    code::CouponCode,
    holder::Holder,
    id::{AccountId, CouponId, RedemptionId, TemplateId},
};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumIter,
    EnumString,
    IntoStaticStr,
    utoipa::ToSchema,
)]
#[schema(as = CouponStatus)]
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

/// The channel through which a coupon was issued.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    Drop,
    Draw,
    Distribution,
    Api,
    PublicCode,
    Automatic,
}

impl Channel {
    /// True for a public code and an automatic offer, which are used without being issued to anyone.
    pub fn is_public(self) -> bool {
        matches!(self, Self::PublicCode | Self::Automatic)
    }
}

/// The section of the wallet in which a coupon is listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WalletSection {
    #[default]
    Usable,
    /// Its validity has not begun.
    Upcoming,
    Used,
    Expired,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coupon {
    pub id: CouponId,
    pub template: TemplateId,
    pub code: CouponCode,
    /// The code from the shop's own store, exactly as it was uploaded. Such a coupon is spent there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_code: Option<String>,
    pub holder: Option<Holder>,
    /// The account whose wallet shows the coupon.
    pub wallet: Option<AccountId>,
    /// The stored status. [`Self::status`] also takes the time into account.
    pub state: Status,
    /// The redemption that holds the coupon, or has used it.
    pub redemption: Option<RedemptionId>,
    pub held_until: Option<Timestamp>,
    pub source: Channel,
    pub issued_at: Timestamp,
    pub valid_from: Timestamp,
    pub expires_at: Timestamp,
    /// When its stored state last changed, if it has. [`Self::last_change`] also counts the expiry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<Timestamp>,
}

impl Coupon {
    /// True if this coupon only records one use of a public code or an automatic offer. Nobody is
    /// ever shown such a coupon's own code.
    pub fn is_public_use(&self) -> bool {
        self.source.is_public()
    }

    /// Returns the code that its holder spends, as it is printed.
    pub fn printed_code(&self) -> String {
        self.own_code.clone().unwrap_or_else(|| self.code.spaced())
    }

    /// Returns the status at `now`, allowing for a hold that has run out and for expiry.
    pub fn status(&self, now: Timestamp) -> Status {
        let has_lapsed = self.held_until.is_some_and(|until| now >= until);
        match if has_lapsed { self.state_after_release() } else { self.state } {
            Status::Unused if now >= self.expires_at => Status::Expired,
            state => state,
        }
    }

    /// Returns when the coupon was issued, changed its state or expired, whichever was last.
    pub fn last_change(&self, now: Timestamp) -> Timestamp {
        let stored = self.updated_at.unwrap_or(self.issued_at);
        let has_expired = self.state == Status::Unused && now >= self.expires_at;
        if has_expired { stored.max(self.expires_at) } else { stored }
    }

    /// Returns the state that the coupon takes when a redemption releases it. A public code's use
    /// becomes revoked, which gives its unit back to the stock.
    pub fn state_after_release(&self) -> Status {
        if self.is_public_use() { Status::Revoked } else { Status::Unused }
    }

    /// True if the coupon is used, expired or revoked.
    pub fn is_spent(&self, now: Timestamp) -> bool {
        !matches!(self.status(now), Status::Unused | Status::Held)
    }

    pub fn wallet_section(&self, now: Timestamp) -> WalletSection {
        match self.status(now) {
            // A coupon that is valid from its issue is usable even by a clock that is behind MySQL's.
            Status::Unused | Status::Held if self.valid_from > now.max(self.issued_at) => {
                WalletSection::Upcoming
            }
            Status::Unused | Status::Held => WalletSection::Usable,
            Status::Used => WalletSection::Used,
            Status::Expired | Status::Revoked => WalletSection::Expired,
        }
    }
}
