//! The paths of the operator's pages.

pub const STATUS: &str = "/operator";
pub const JOBS: &str = "/operator/jobs";
