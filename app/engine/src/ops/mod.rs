//! Running an installation: the audit, the reconciler, status, dead jobs, backups and the demo.
//!
//! It owns the tables `nodes`, `audits`, `drift` and `nightly_tasks`.

pub mod audit;
mod background;
pub mod backup;
mod context;
pub mod dead_jobs;
pub mod demo;
mod findings;
mod jobs;
pub mod nightly;
pub mod oversight;
pub mod reconciler;
pub mod sending;
pub mod status;

pub(crate) use self::{
    background::register,
    context::{OpsContext, OpsState},
};
pub use self::{
    context::AlertMail,
    findings::{AuditResult, Drift},
};
