//! The rules on when, where and with what a coupon may be spent.

use jiff::{SignedDuration, Timestamp, civil::Time};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    id::BranchId,
    refusal::{Code, Reason, Refusal},
    shop::Shop,
};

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
pub enum AppliesTo {
    #[default]
    Goods,
    Shipping,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumIter,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Weekday {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

/// Times of day such as `14:30`, in the shop's zone. Hours that run past midnight belong to the
/// weekday on which they start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Hours {
    pub from: String,
    pub until: String,
}

/// A coupon's rules of use. They are stored as JSON, so a field may be added, with a default, but
/// never renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub applies_to: AppliesTo,
    pub stackable: bool,
    pub holder_only: bool,
    pub restore_on_refund: bool,
    /// The days on which the coupon is valid. An empty list means every day.
    pub weekdays: Vec<Weekday>,
    pub hours: Option<(Time, Time)>,
    /// The branches at which the coupon is valid. An empty list means everywhere.
    pub branches: Vec<BranchId>,
}

impl Rules {
    pub fn typed_hours(&self) -> Option<Hours> {
        let typed = |time: Time| time.strftime("%H:%M").to_string();
        self.hours.map(|(from, until)| Hours { from: typed(from), until: typed(until) })
    }

    pub fn allow_time(&self, now: Timestamp, shop: &Shop) -> Result<(), Refusal> {
        let mut local = shop.time_zone.to_datetime(now);
        let time = local.time();
        let is_in_hours = match self.hours {
            None => true,
            Some((from, until)) if from < until => (from..until).contains(&time),
            Some((_, until)) if time < until => {
                local -= SignedDuration::from_hours(24);
                true
            }
            Some((from, _)) => time >= from,
        };
        let today = local.weekday().to_monday_zero_offset();
        let is_on_day = self.weekdays.is_empty() || self.weekdays.iter().any(|d| *d as i8 == today);
        match self.typed_hours() {
            Some(Hours { from, until }) if !is_in_hours => {
                let hours = format!("{from}–{until}");
                Err(Code::NotValidNow.because(Reason::OutsideHours { hours }))
            }
            _ if !is_on_day => Err(Code::NotValidNow.because(Reason::WrongDay)),
            _ => Ok(()),
        }
    }

    pub fn allow_branch(&self, branch: Option<BranchId>) -> Result<(), Refusal> {
        match branch {
            _ if self.branches.is_empty() => Ok(()),
            Some(branch) if self.branches.contains(&branch) => Ok(()),
            Some(_) => Err(Code::WrongBranch.into()),
            None => Err(Code::WrongBranch.because(Reason::NeedsBranch).at("branch")),
        }
    }
}
