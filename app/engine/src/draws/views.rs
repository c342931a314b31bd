//! What pages and mail are told of a draw.

use std::{net::IpAddr, sync::Arc};

use dibs_domain::{
    coupon::Coupon,
    draw::{Hash, Outcome, RankedEntry},
    id::{AccountId, ClaimableId, EntryId},
    locale::Locale,
    order::Order,
    shop::Shop,
};
use jiff::Timestamp;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};

use super::raffle::Raffle;
use crate::claims::Ticket;

/// Holds a shopper's request while it waits for its batch.
pub enum Request {
    /// Enters the draw, or moves an entry to its size. The language is for the entrant's mail.
    Enter {
        ticket: Ticket,
        language: Locale,
        from: Option<IpAddr>,
    },
    Withdraw(AccountId),
}

impl Request {
    pub fn account(&self) -> AccountId {
        match self {
            Self::Enter { ticket, .. } => ticket.account,
            Self::Withdraw(account) => *account,
        }
    }
}

/// Describes what a draw is for: a drop's coupon, or an offer's product.
pub struct Prize {
    pub claimable: ClaimableId,
    /// The coupon's name, or the product's with its size.
    pub name: String,
    pub name_without_size: String,
    pub raffle: Raffle,
    pub shop: Arc<Shop>,
    pub closes_at: Timestamp,
    /// Whether it is too late for a freed prize to pass to the next in line.
    pub is_over: bool,
    /// True if a winner gives an address in place of a payment.
    pub is_giveaway: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = DrawState)]
pub enum Progress {
    Open,
    Drawing,
    Drawn,
    Cancelled,
}

/// Holds what anyone may see of a draw.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub progress: Progress,
    /// The seed's hash, which is public from the start and proves that the seed was not changed.
    pub commitment: Hash,
    pub entries: u32,
    /// The outcome and the number of ranks that won at closing, once it is drawn.
    pub result: Option<(Outcome, u32)>,
    /// The number of entries that have been given a prize, at closing or since, once it is drawn.
    pub winners_so_far: Option<u32>,
    /// The number of entries that the shop excluded, once it is drawn.
    pub excluded: Option<u32>,
    /// Whether its entries have been deleted for their age, so that it can no longer be checked.
    pub is_swept: bool,
}

/// Holds one line of the public list: an entry's first result, and how it stands now.
#[derive(Clone, Copy, Debug)]
pub struct ListedEntry {
    pub first: RankedEntry,
    pub state: ListedState,
    /// Whether the shop excluded it before the closing. It is then passed over, whatever its rank.
    pub is_excluded: bool,
}

/// Says what anyone may know of how a ranked entry stands now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ListedState {
    /// Its turn has not come.
    Waiting,
    Won,
    /// It won, but the order was not paid in time or was cancelled, or the coupon was revoked.
    Lapsed,
    /// The shop excluded it, or by its turn the account had reached its limit, was gone, or could no
    /// longer take part.
    PassedOver,
}

impl ListedState {
    /// Returns an entry's state from what its turn gave it, if that has come.
    pub(super) fn of(is_excluded: bool, after_turn: Option<&Self>) -> Self {
        after_turn.copied().unwrap_or(if is_excluded { Self::PassedOver } else { Self::Waiting })
    }
}

/// Holds what an entrant may see of their own entry.
#[derive(Clone, Debug)]
pub struct OwnEntry {
    pub id: EntryId,
    /// The drop, or the offer of the size that it is for.
    pub claimable: ClaimableId,
    /// The entry's rank, counted from 1, once the draw is drawn.
    pub rank: Option<u32>,
    pub standing: EntryStatus,
}

/// Says what has become of an entry.
#[derive(Clone, Debug)]
pub enum EntryStatus {
    /// It has no result yet.
    Entered,
    /// It has not won, and is in line for a prize that comes free. The first in line has place 1.
    Waiting {
        place: u32,
    },
    Coupon(Coupon),
    Order(Order),
    /// It won, but the order was not paid in time or was cancelled, or the coupon was revoked.
    Lapsed,
    /// It was passed over, because the account had reached its limit or was disabled.
    AtLimit,
    /// It was passed over, because the account had left the member list or lost its address.
    Ineligible,
    /// The shop excluded it. Until the draw that could be undone, so it is told only then.
    Excluded,
    Cancelled,
}
