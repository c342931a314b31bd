//! Stores or removes a channel's settings.

use dibs_domain::{
    providers::{Channel, Fields, Provider, ProviderSettings},
    refusal::{Code, Reason},
};
use dibs_infra::{Result, db::Tx, settings};

use super::{applying, store};
use crate::{
    notify::{context::NotifyContext, pauses},
    versions,
};

/// Stores the settings that a provider's `form` gives, or with none, removes the channel's.
pub async fn change(
    cx: &NotifyContext,
    tx: &mut Tx,
    channel: Channel,
    form: Option<(Provider, &Fields)>,
    seen_version: Option<&str>,
) -> Result<()> {
    if applying::is_fixed(cx, channel) {
        return Err(Code::Conflict.because(Reason::SetByVariable).into());
    }
    let sealed = store::lock(tx).await?.remove(&channel);
    let stored = sealed.as_deref().and_then(|sealed| store::open(&cx.infra.secret, sealed));
    let wanted = match form {
        Some((provider, _)) if provider.channel() != channel => return Err(Code::Invalid.into()),
        Some((provider, typed)) => Some(ProviderSettings::read(provider, typed, stored.as_ref())?),
        None => None,
    };
    // Settings that can no longer be opened can still be removed.
    let is_change = wanted != stored || stored.is_some() != sealed.is_some();
    versions::check(seen_version, &versions::of(&sealed), is_change)?;
    if !is_change {
        return Ok(());
    }
    let sealed = wanted.map(|settings| check_and_seal(cx, &settings)).transpose()?;
    store::write(tx, channel, sealed.as_deref()).await?;
    // Any pause was about the settings before.
    settings::remove(tx, if channel == Channel::Mail { pauses::MAIL } else { pauses::TEXTS }).await
}

fn check_and_seal(cx: &NotifyContext, settings: &ProviderSettings) -> Result<String> {
    applying::check(cx, settings).map_err(|error| {
        Code::Invalid.because(Reason::Malformed { message: format!("{error:#}") })
    })?;
    let sealed = store::seal(&cx.infra.secret, settings);
    // A seal opens only up to a certain length, which the longest values together would pass.
    match store::open(&cx.infra.secret, &sealed) {
        Some(_) => Ok(sealed),
        None => Err(Code::TooLarge.into()),
    }
}
