//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_infra::{Infra, http_client::WebhookClient, mailer::Mailer, sms::SmsClient};

use super::{
    pauses::{self, PauseMark},
    providers::ProviderState,
};

pub struct NotifyContext {
    pub(super) infra: Arc<Infra>,
    pub(super) mailer: Arc<Mailer>,
    pub(super) mail_pause: PauseMark,
    pub(super) providers: Arc<ProviderState>,
    pub(super) sms: Arc<SmsClient>,
    pub(super) text_pause: PauseMark,
    pub(super) webhook_client: Arc<WebhookClient>,
}

impl NotifyContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        mailer: &Arc<Mailer>,
        sms: &Arc<SmsClient>,
        providers: &Arc<ProviderState>,
        webhook_client: &Arc<WebhookClient>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            mailer: mailer.clone(),
            mail_pause: PauseMark::new(pauses::MAIL),
            providers: providers.clone(),
            sms: sms.clone(),
            text_pause: PauseMark::new(pauses::TEXTS),
            webhook_client: webhook_client.clone(),
        })
    }
}
