//! What this feature's functions are given: connections, other features, and its own queue.

use std::sync::Arc;

use dibs_infra::{Infra, batcher::Batcher, seal::Seal};

use super::link::{Attempt, Opened};
use crate::{identity::IdentityContext, joining::JoiningContext, shops::ShopsContext};

pub struct SignInLinksContext {
    pub(super) identity: Arc<IdentityContext>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) joining: Arc<JoiningContext>,
    pub(super) queue: Arc<LinkQueue>,
}

impl SignInLinksContext {
    pub(crate) fn new(
        identity: &Arc<IdentityContext>,
        shops: &Arc<ShopsContext>,
        joining: &Arc<JoiningContext>,
        queue: &Arc<LinkQueue>,
    ) -> Arc<Self> {
        Arc::new(Self {
            identity: identity.clone(),
            shops: shops.clone(),
            joining: joining.clone(),
            queue: queue.clone(),
        })
    }
}

/// This node's queue of links that are being used, and the key that seals them.
pub struct LinkQueue {
    /// The batches' connections.
    pub(super) infra: Infra,
    pub(super) seal: Seal,
    pub(super) waiting: Batcher<(), Attempt, Opened>,
}

impl LinkQueue {
    pub(crate) fn new(batches: &Infra) -> Self {
        Self {
            infra: batches.clone(),
            seal: Seal::new(&batches.secret, "sign-in links"),
            waiting: Batcher::new("sign_in_links", &batches.background),
        }
    }
}
