//! The SQL for entries, ranks and awards.

pub(super) mod entries;
pub(super) mod ranks;
pub(super) mod results;
