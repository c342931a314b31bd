//! What the list says of an offer, and what it can be narrowed by.

use dibs_domain::{
    claim::Stock,
    series::{Obstacle, Plan},
    spec::Spec,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

/// What an offer is to the merchant.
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
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OfferKind {
    Drop,
    Recurring,
    /// A coupon that only the shop hands out, or one sending of a coupon to a list.
    Sending,
    /// A public code, or a run of single-use codes.
    Code,
    /// A discount that applies with no code.
    Automatic,
    Draw,
    Sale,
}

/// Where an offer stands, in the same words for every kind.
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
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OfferState {
    Running,
    Scheduled,
    Paused,
    Draft,
    Ended,
}

/// How an offer ended, where there is more to say than that it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = OfferOutcome)]
pub enum Outcome {
    Done,
    Cancelled,
    Failed,
    Recalled,
}

/// What an offer's id names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OfferRecord {
    Template,
    Series,
    Distribution,
    FlashSale,
}

#[derive(Clone, Debug, Default)]
pub struct OfferFilter {
    /// Part of a name, of a public code or of a list's file name.
    pub q: String,
    /// [`OfferKind::Draw`] also finds the flash sales that are drawn.
    pub kind: Option<OfferKind>,
    pub state: Option<OfferState>,
}

#[derive(Clone, Debug)]
pub struct OfferSummary {
    pub id: u64,
    pub record: OfferRecord,
    pub kind: OfferKind,
    pub state: OfferState,
    pub outcome: Option<Outcome>,
    /// A distribution and a series go by their template's name.
    pub name: String,
    /// The name of the file that a distribution sends to.
    pub file_name: Option<String>,
    pub is_draw: bool,
    /// How many have gone, and of how many. A series has that of its last drop to open, if any has.
    pub progress: Option<Stock>,
    /// When it opens, or is sent. For a series this is its next opening.
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    /// A template's settings.
    pub spec: Option<Spec>,
    /// How much of a template's budget is spent.
    pub spent: i64,
    /// A series' plan.
    pub plan: Option<Plan>,
    /// What keeps a series from running.
    pub obstacle: Option<Obstacle>,
}

impl OfferSummary {
    /// True if it is open, and has nothing left to give or sell.
    pub fn is_sold_out(&self) -> bool {
        matches!(self.record, OfferRecord::Template | OfferRecord::FlashSale)
            && self.state == OfferState::Running
            && self.progress.is_some_and(|stock| stock.remaining() == 0)
    }
}
