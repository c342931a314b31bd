//! The queue in which look-ups of members wait to share a query.

use dibs_domain::{holder::Holder, id::MemberListId};
use dibs_infra::{Infra, batcher::Batcher, db::Db};

/// Holds a node's queue for each list, and the connections that its batches run on.
pub struct MemberLookups {
    pub(super) batcher: Batcher<MemberListId, Vec<Holder>, bool>,
    pub(super) db: Db,
}

impl MemberLookups {
    pub fn new(batches: &Infra) -> Self {
        Self { batcher: Batcher::new("members", &batches.background), db: batches.db.clone() }
    }
}
