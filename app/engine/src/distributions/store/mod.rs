//! The SQL for distributions.

pub(super) mod batches;
pub(super) mod erasing;
pub(super) mod failures;
pub(super) mod reports;
mod rows;

pub(super) use self::rows::{LockedDistribution, get, insert, lock, of_shop, save};
