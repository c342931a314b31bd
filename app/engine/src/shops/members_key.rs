//! The key by which a change to a member list reaches the caches of later features.

use dibs_infra::cache::CacheKey;

/// Names everything that this node has cached about who is on a member list. Whatever may take
/// somebody off a list must invalidate it.
pub struct MembersKey;

impl CacheKey for MembersKey {}
