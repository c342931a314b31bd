//! Machinery that knows no business.

pub mod batcher;
pub mod cache;
pub mod clock;
pub mod db;
pub mod hasher;
pub mod idempotency;
pub mod ids;
pub mod keys;
pub mod memo;
pub mod migrate;
pub mod paging;
pub mod redis;
pub mod settings;
pub mod sql;
pub mod tally;
