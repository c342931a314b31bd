//! Keeps this node's mailer and its client for texts in step with the stored settings.

use std::{sync::Arc, time::Duration};

use dibs_domain::providers::{Channel, ProviderSettings};
use dibs_infra::{Result, mailer::MailSettings};
use strum::IntoEnumIterator;

use super::store;
use crate::notify::context::NotifyContext;

const POLL_EVERY: Duration = Duration::from_secs(1);

/// True if a variable sets this channel on this node.
pub fn is_fixed(cx: &NotifyContext, channel: Channel) -> bool {
    match channel {
        Channel::Mail => cx.mailer.is_fixed(),
        Channel::Texts => cx.sms.is_fixed(),
    }
}

/// Applies the stored settings now, and then every second. `cx` must be on the batches' connections,
/// which no crowd of requests can fill.
pub async fn start_polling(cx: &Arc<NotifyContext>) -> Result<()> {
    if !Channel::iter().all(|channel| is_fixed(cx, channel)) {
        refresh(cx).await?;
        cx.infra.background.repeat(POLL_EVERY, cx.clone(), |cx| async move { refresh(&cx).await });
    }
    Ok(())
}

/// Applies each channel's stored settings, if they have changed since this node last did.
pub async fn refresh(cx: &NotifyContext) -> Result<()> {
    let mut conn = cx.infra.db.conn().await?;
    let mut applied = cx.providers.applied.lock().await;
    let stored = store::all(&mut conn).await?;
    for channel in Channel::iter().filter(|channel| !is_fixed(cx, *channel)) {
        if stored.get(&channel) != applied.get(&channel)
            && let Err(error) = apply(cx, channel, stored.get(&channel))
        {
            tracing::error!("the settings for {} cannot be used: {error:#}", channel.name());
        }
    }
    *applied = stored;
    Ok(())
}

/// Applies one channel's settings. If it fails, those before stay in force, so a node that still has
/// the old secret after a rotation goes on sending.
fn apply(cx: &NotifyContext, channel: Channel, sealed: Option<&String>) -> anyhow::Result<()> {
    let settings = sealed.and_then(|sealed| store::open(&cx.infra.secret, sealed));
    anyhow::ensure!(
        settings.is_some() == sealed.is_some(),
        "they were sealed under another secret; restart this node if the secret has just been \
         rotated, or else enter them again on the operator's page"
    );
    match channel {
        Channel::Mail => cx.mailer.configure(settings.as_ref().map(for_mailer).as_ref()),
        Channel::Texts => cx.sms.configure(settings.as_ref().map(ProviderSettings::url).as_deref()),
    }
}

/// Fails if these settings could not be applied. No error quotes their secret.
pub fn check(cx: &NotifyContext, settings: &ProviderSettings) -> anyhow::Result<()> {
    match settings.provider.channel() {
        Channel::Mail => cx.mailer.check(&for_mailer(settings)),
        Channel::Texts => cx.sms.check(&settings.url()),
    }
}

fn for_mailer(settings: &ProviderSettings) -> MailSettings {
    MailSettings { smtp_url: settings.url(), from: settings.field("sender").to_owned() }
}
