//! What a shop is told of its entrants, and which of them it can ask for.

use dibs_domain::{
    id::{AccountId, ClaimableId, EntryId},
    refusal::{At, Code, Reason, Refusal},
    text,
};

use super::views::{ListedState, Prize};

/// The entries from one network are counted up to this many.
pub const MAX_COUNTED_ON_NETWORK: u32 = 100;
/// No name is longer than an email address.
const MAX_SEARCH_CHARS: usize = 254;

/// Holds a raffle's totals over all its sizes.
pub struct RaffleSummary {
    pub prize: Prize,
    pub entries: u32,
    /// How many of those entries are excluded.
    pub excluded: u32,
    /// True once exclusions can no longer change.
    pub is_closed: bool,
    /// True once the entries of any of its draws have been deleted for their age.
    pub is_swept: bool,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub id: EntryId,
    /// The drop, or the offer of the size that the entry is for.
    pub claimable: ClaimableId,
    pub account: AccountId,
    /// The account's name, as the shop's other lists show it.
    pub name: String,
    pub is_excluded: bool,
    /// How the entry stands, once its draw has been drawn.
    pub state: Option<ListedState>,
    /// True if another entrant has the same mailbox or phone number.
    pub shares_mailbox: bool,
    /// The network that the entry came from, if another did too.
    pub network: Option<SharedNetwork>,
}

#[derive(Clone, Copy, Debug)]
pub struct SharedNetwork {
    /// A keyed hash, which means nothing outside this raffle.
    pub id: u64,
    /// How many entries came from it, up to [`MAX_COUNTED_ON_NETWORK`].
    pub entries: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntrantFilter {
    All,
    /// Those who share a mailbox, a number or a network with another entrant.
    Flagged,
    Excluded,
    /// Those whose entries came from the [`SharedNetwork`] with this id.
    Network(u64),
    /// The one who has this whole name, or whose entry has this number.
    Named(String),
}

impl EntrantFilter {
    /// Reads the parameters that the page and the API share. `q` goes before `network`, and that
    /// before `only`.
    pub fn parse(q: &str, network: &str, only: &str) -> Result<Self, Refusal> {
        if let Some(name) = text::filled(q) {
            return Ok(Self::Named(text::line(name, MAX_SEARCH_CHARS).at("q")?));
        }
        if let Some(id) = text::filled(network) {
            return id.parse().map(Self::Network).map_err(|_| Reason::NotWholeNumber.at("network"));
        }
        match only {
            "" => Ok(Self::All),
            "flagged" => Ok(Self::Flagged),
            "excluded" => Ok(Self::Excluded),
            _ => Err(Refusal::from(Code::Invalid).at("only")),
        }
    }
}
