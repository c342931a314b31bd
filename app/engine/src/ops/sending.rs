//! Lets the operator see, change and test how mail and texts are sent.

use dibs_domain::{
    contact::Contact,
    id::AccountId,
    providers::{Channel, Fields, Provider},
    refusal::{At, Reason},
};
use dibs_infra::{Result, TestAnswer, boxed};

use super::context::OpsContext;
use crate::{
    identity::{confirmation::Confirmation, contacts, operator},
    notify::{
        mail::MailText,
        providers::{self, ChannelView},
    },
};

#[boxed]
pub async fn get(cx: &OpsContext, caller: AccountId, channel: Channel) -> Result<ChannelView> {
    operator::require(&cx.identity, caller).await?;
    providers::view(&cx.notify, channel).await
}

/// Stores a channel's settings from a provider's `form`, or with none, removes them. It needs fresh
/// proof, since whoever chooses the provider can read everyone's sign-in codes and reset links.
#[boxed]
pub async fn change(
    cx: &OpsContext,
    confirmation: &Confirmation,
    channel: Channel,
    form: Option<(Provider, &Fields)>,
    seen_version: Option<&str>,
) -> Result<()> {
    let caller = confirmation.account();
    operator::require(&cx.identity, caller).await?;
    let mut tx = cx.infra.db.begin().await?;
    confirmation.lock(&mut tx).await?;
    providers::change(&cx.notify, &mut tx, channel, form, seen_version).await?;
    tx.commit().await?;
    tracing::info!("the operator {caller} has changed the settings for {}", channel.name());
    // The change is stored, so if this fails, the next poll brings it to this node too.
    _ = providers::refresh(&cx.notify).await;
    Ok(())
}

/// Sends a test message by the settings in force, and returns what the server said. Calls with the
/// same `key` share one message.
#[boxed]
pub async fn test(
    cx: &OpsContext,
    caller: AccountId,
    channel: Channel,
    to: &str,
    text: MailText,
    key: Option<&str>,
) -> Result<TestAnswer> {
    operator::require(&cx.identity, caller).await?;
    let to = match (channel, contacts::read(to, "")) {
        (Channel::Mail, Ok(to @ Contact::Email(_)))
        | (Channel::Texts, Ok(to @ Contact::Phone(_))) => Ok(to),
        (Channel::Mail, _) => Err(Reason::NotEmail),
        (Channel::Texts, _) => Err(Reason::NotPhone),
    };
    providers::test(&cx.notify, to.at("to")?, text, key).await
}
