//! Caches in this process and in Redis, and how a commit invalidates both.
//!
//! A function that changes a cached row calls [`crate::db::Tx::invalidate`] with the row's
//! [`CacheKey`]. After the commit, the transaction deletes the entry from Redis and tells this
//! node's local caches. Other nodes' local caches expire by themselves.

mod invalidation;
mod local;
mod shared;

pub use self::{
    invalidation::CacheKey,
    local::{InOutage, LocalCache, jittered},
    shared::{LIFETIME, SharedCache},
};
