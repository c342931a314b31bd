//! The paths of the operator's pages.

pub const CERTIFICATE: &str = "/operator/certificate";
pub const STATUS: &str = "/operator";
pub const JOBS: &str = "/operator/jobs";
