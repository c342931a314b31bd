//! The changes that the activity log records.

use dibs_domain::template::Step;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};

/// Describes one change in the activity log. It is stored as JSON, so names must not change. The
/// variants that name no subject, such as `Created`, are about a template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(tag = "action", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    ShopOpened,
    ShopEdited,
    Created,
    Duplicated,
    DraftDeleted {
        name: String,
    },
    /// A template was edited. `fields` has the changed fields' names in the JSON API.
    Edited {
        fields: Vec<String>,
    },
    Published,
    Paused,
    Resumed,
    Ended,
    ListUploaded,
    ListSent,
    ListCancelled,
    ListErased,
    ListMailStopped,
    Restocked {
        quantity: u32,
    },
    CodesMade {
        count: u32,
    },
    OwnCodesUploaded,
    UsedCodesUploaded,
    ListRecalled,
    MemberListMade {
        name: String,
    },
    MemberListRenamed {
        name: String,
    },
    MemberListDeleted {
        name: String,
    },
    MembersUploaded {
        name: String,
    },
    MembersReplaced {
        name: String,
    },
    MemberAdded {
        name: String,
    },
    MemberRemoved {
        name: String,
    },
    ProductAdded {
        name: String,
    },
    ProductEdited {
        name: String,
    },
    ProductRestocked {
        name: String,
        count: u32,
    },
    ProductWrittenOff {
        name: String,
        count: u32,
    },
    SaleDrafted {
        name: String,
    },
    SalePublished {
        name: String,
    },
    OfferRestocked {
        name: String,
        count: u32,
    },
    SaleCancelled {
        name: String,
    },
    OrderCancelled {
        name: String,
    },
    OrderRefunded {
        name: String,
    },
    RefundRetried {
        name: String,
    },
    RefundedByHand {
        name: String,
    },
    StripeKeySet,
    StripeKeyRemoved,
    EntriesExcluded {
        name: String,
        count: u32,
    },
    ExclusionsUndone {
        name: String,
        count: u32,
    },
    SeriesStarted,
    SeriesEdited,
    SeriesPaused,
    /// A series paused by itself. `obstacle` is the name of the reason.
    SeriesStopped {
        obstacle: String,
    },
    SeriesResumed,
    SeriesEnded,
    CouponRevoked,
    StaffInvited {
        role: String,
    },
    StaffJoined {
        role: String,
    },
    StaffMoved {
        name: String,
    },
    StaffRemoved {
        name: String,
    },
    BranchAdded {
        name: String,
    },
    BranchesImported {
        count: u32,
    },
    BranchChanged {
        name: String,
    },
    KeyCreated {
        name: String,
    },
    KeyRevoked {
        name: String,
    },
    WebhookAdded {
        name: String,
    },
    WebhookRemoved {
        name: String,
    },
}

impl From<Step> for Event {
    fn from(step: Step) -> Self {
        match step {
            Step::Publish => Self::Published,
            Step::Pause => Self::Paused,
            Step::Resume => Self::Resumed,
            Step::End => Self::Ended,
        }
    }
}
