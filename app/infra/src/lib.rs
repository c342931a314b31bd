//! What the engine's features are built on: MySQL, Redis, transactions, jobs, batching, caches,
//! files, ids, the clock, and outgoing mail, texts and HTTP. Nothing here knows any business rule.

pub mod acme;
pub mod alerts;
pub mod background;
pub mod batcher;
pub mod bulk_throttle;
pub mod cache;
pub mod changes;
pub mod clock;
mod connections;
pub mod db;
pub mod disks;
mod error;
pub mod file_quota;
pub mod files;
mod folder;
pub mod http_client;
pub mod idempotency;
pub mod ids;
mod infra;
pub mod jobs;
pub mod leases;
pub mod locks;
mod logo_ground;
pub mod mailer;
pub mod migrate;
mod pace;
mod paging;
pub mod passwords;
pub mod payments;
pub mod permutation;
pub mod pictures;
pub mod public_ids;
pub mod rate_counters;
pub mod redis;
mod replaceable;
pub mod scan;
pub mod seal;
pub mod secret;
pub mod settings;
pub mod shares;
mod side_runtime;
pub mod sms;
pub mod sql;
mod test_answer;
pub mod tls;
pub mod totp;
pub mod wait_budget;

/// Makes an `async fn` return a boxed future, so that it is compiled once, where it is defined.
/// Otherwise every crate that awaits it compiles it again, with everything that it awaits in turn.
/// The engine puts this on each function that other crates call.
pub use async_recursion::async_recursion as boxed;

pub use self::{
    connections::{ConnectionOptions, Connections},
    error::{Error, Result, inserted, unless_damaged},
    infra::Infra,
    paging::{Page, Paged},
    test_answer::TestAnswer,
};
