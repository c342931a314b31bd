//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_infra::Infra;

use crate::identity::IdentityContext;

#[derive(Clone)]
pub struct PrivacyContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
}

impl PrivacyContext {
    pub(crate) fn new(infra: &Arc<Infra>, identity: &Arc<IdentityContext>) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), identity: identity.clone() })
    }
}
