//! This feature's SQL, a file for each table.

pub(super) mod next_drops;
pub(super) mod occurrences;
mod rows;
pub(super) mod withdrawn_drops;

pub(super) use self::rows::{
    LockedSeries, SeriesKey, count_unended, due, get, in_shop, insert, lock, of_shop, running_in,
    save,
};
