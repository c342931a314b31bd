//! The SQL for own codes and their uploads.

pub(super) mod codes;
pub(super) mod failures;
pub(in crate::coupons) mod issues;
pub(super) mod uploads;
