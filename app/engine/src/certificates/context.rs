//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_infra::{Infra, acme::AcmeOptions, tls::Certificate};
use tokio::sync::watch;

use super::row::Row;
use crate::identity::IdentityContext;

#[derive(Clone)]
pub struct CertificatesContext {
    pub(super) infra: Arc<Infra>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) state: Arc<CertificateState>,
}

impl CertificatesContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        identity: &Arc<IdentityContext>,
        state: &Arc<CertificateState>,
    ) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), identity: identity.clone(), state: state.clone() })
    }
}

/// Holds this node's settings for HTTPS, and its copy of the certificate's row.
pub struct CertificateState {
    /// This is `None` if the node has no domain.
    pub(super) options: Option<AcmeOptions>,
    pub(super) latest: watch::Sender<Latest>,
}

#[derive(Default)]
pub struct Latest {
    pub row: Option<Row>,
    /// The last certificate that this node could open. It outlasts an outage of MySQL.
    pub served: Option<Certificate>,
}

impl CertificateState {
    pub fn new(options: Option<AcmeOptions>) -> Self {
        Self { options, latest: watch::Sender::new(Latest::default()) }
    }
}
