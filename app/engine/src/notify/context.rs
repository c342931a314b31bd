//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::{Arc, atomic::AtomicBool};

use dibs_infra::{Infra, http_client::WebhookClient, mailer::Mailer};

pub struct NotifyContext {
    pub(super) infra: Arc<Infra>,
    pub(super) mailer: Arc<Mailer>,
    /// True if MySQL may say that mail is paused. A node that has just started cannot know.
    pub(super) may_be_marked_paused: AtomicBool,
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
            may_be_marked_paused: true.into(),
            webhook_client: webhook_client.clone(),
        })
    }
}
