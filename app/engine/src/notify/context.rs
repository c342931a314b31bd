//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_infra::{Infra, http_client::WebhookClient, mailer::Mailer};

#[derive(Clone)]
pub struct NotifyContext {
    pub(super) infra: Arc<Infra>,
    pub(super) mailer: Arc<Mailer>,
    pub(super) webhook_client: Arc<WebhookClient>,
}

impl NotifyContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        mailer: &Arc<Mailer>,
        webhook_client: &Arc<WebhookClient>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            mailer: mailer.clone(),
            webhook_client: webhook_client.clone(),
        })
    }
}
