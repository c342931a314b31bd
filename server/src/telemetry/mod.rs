//! The process's log and metrics.

pub mod log;
pub mod metrics;
