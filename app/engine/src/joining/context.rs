//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_domain::id::AccountId;
use dibs_infra::{Infra, batcher::Batcher};

use crate::identity::IdentityContext;

#[derive(Clone)]
pub struct JoiningContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) queue: Arc<JoiningQueue>,
}

impl JoiningContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        queue: &Arc<JoiningQueue>,
    ) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), identity: identity.clone(), queue: queue.clone() })
    }
}

/// This node's queue of accounts whose wallets are to be filled.
pub struct JoiningQueue {
    pub(super) accounts: Batcher<(), AccountId, ()>,
    /// The connections that the batches run on.
    pub(super) batches: Arc<Infra>,
}

impl JoiningQueue {
    pub(crate) fn new(batches: &Infra) -> Self {
        let accounts = Batcher::new("wallets", &batches.background);
        Self { accounts, batches: Arc::new(batches.clone()) }
    }
}
