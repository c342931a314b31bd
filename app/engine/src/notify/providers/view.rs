//! What the operator's page may show of a channel's settings, which is never their secret.

use dibs_domain::providers::{Channel, Fields, Provider};
use dibs_infra::Result;

use super::{applying, store};
use crate::{notify::context::NotifyContext, versions};

pub struct ChannelView {
    pub channel: Channel,
    pub source: Source,
    /// True if messages go to a server or a provider, and not to a folder or nowhere.
    pub can_test: bool,
    /// The sender of mail, if a variable sets it.
    pub fixed_sender: Option<String>,
    pub version: String,
}

/// Where a channel's settings come from.
pub enum Source {
    Nowhere,
    /// A variable sets them on this node, whatever is stored.
    Variable,
    /// They are stored, but sealed under another secret.
    Lost,
    Stored {
        provider: Provider,
        fields: Fields,
        has_secret: bool,
    },
}

pub async fn view(cx: &NotifyContext, channel: Channel) -> Result<ChannelView> {
    // Another node may have stored them less than a poll ago.
    applying::refresh(cx).await?;
    let sealed = cx.providers.applied.lock().await.get(&channel).cloned();
    let source = match sealed.as_deref().map(|sealed| store::open(&cx.infra.secret, sealed)) {
        _ if applying::is_fixed(cx, channel) => Source::Variable,
        None => Source::Nowhere,
        Some(None) => Source::Lost,
        Some(Some(it)) => {
            Source::Stored { provider: it.provider, has_secret: it.has_secret(), fields: it.fields }
        }
    };
    let (can_test, fixed_sender) = match channel {
        Channel::Mail => (cx.mailer.has_server(), cx.mailer.fixed_sender().map(str::to_owned)),
        Channel::Texts => (cx.sms.provider_name().is_some_and(|name| name != "file"), None),
    };
    Ok(ChannelView { channel, source, can_test, fixed_sender, version: versions::of(&sealed) })
}
