//! The SQL for entries and what is kept beside them, for ranks, and for awards.

pub(super) mod applicants;
pub(super) mod entries;
pub(super) mod exclusions;
pub(super) mod listing;
pub(super) mod networks;
pub(super) mod ranks;
pub(super) mod results;
pub(super) mod sweeping;
pub(super) mod withdrawals;
