//! Machinery that knows no business.

pub mod alerts;
pub mod batcher;
pub mod cache;
pub mod clock;
pub mod db;
pub mod files;
pub mod hasher;
pub mod idempotency;
pub mod ids;
pub mod jobs;
pub mod keys;
pub mod leases;
pub mod list_reader;
pub mod locks;
pub mod mailer;
pub mod memo;
pub mod migrate;
pub mod paging;
pub mod pictures;
pub mod poster;
pub mod redis;
pub mod seal;
pub mod settings;
pub mod side_runtime;
pub mod sql;
pub mod tally;
