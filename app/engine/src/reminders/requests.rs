//! Sets and cancels a reminder.

use std::sync::Arc;

use dibs_domain::{
    id::{AccountId, Campaign},
    locale::Locale,
    refusal::{Code, Reason},
    shop::Shop,
    template::Phase,
    text_kind::TextKind,
};
use dibs_infra::{Result, boxed};

use super::{context::RemindersContext, opening, scheduling, store};
use crate::identity::{
    accounts::{self, Account},
    texting,
};

/// True if this account's reminders from a shop come by text.
pub fn is_texted(cx: &RemindersContext, shop: &Shop, account: &Account) -> bool {
    texting::is_texted(&cx.identity, shop, account, TextKind::Reminder)
}

/// Sets a reminder for an account that mail or a text can reach, if the opening is still to come.
/// Asking again changes nothing.
#[boxed]
pub async fn set(
    cx: &RemindersContext,
    account: AccountId,
    campaign: Campaign,
    language: Locale,
) -> Result<()> {
    let shop = require_upcoming(cx, campaign).await?;
    let found = accounts::get(&cx.identity, account).await?;
    if !found.is_email_verified && !is_texted(cx, &shop, &found) {
        return Err(Code::Forbidden.because(Reason::ReminderNeedsEmail).into());
    }
    add(cx, account, campaign, language).await
}

/// Sets a reminder whether or not the account has verified an address yet, so that someone who has
/// just registered need not ask twice. The mail goes only if it has by then.
#[boxed]
pub async fn set_before_verifying(
    cx: &RemindersContext,
    account: AccountId,
    campaign: Campaign,
    language: Locale,
) -> Result<()> {
    let shop = require_upcoming(cx, campaign).await?.id;
    accounts::require_reach(&cx.identity, account, shop).await?;
    add(cx, account, campaign, language).await
}

/// Returns the campaign's shop, if its opening is still to come.
async fn require_upcoming(cx: &RemindersContext, campaign: Campaign) -> Result<Arc<Shop>> {
    match opening::find_opening(cx, campaign).await? {
        opening if opening.phase == Phase::Closed => Err(Code::Closed.into()),
        opening if opening.opens_at <= cx.infra.now() => {
            Err(Code::Conflict.because(Reason::AlreadyOpen).into())
        }
        opening => Ok(opening.shop),
    }
}

async fn add(
    cx: &RemindersContext,
    account: AccountId,
    campaign: Campaign,
    language: Locale,
) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, campaign).await?;
    scheduling::ensure_job(&mut tx, &lock).await?;
    store::add(&mut tx, &lock, account, language).await?;
    tx.commit().await
}

#[boxed]
pub async fn cancel(cx: &RemindersContext, account: AccountId, campaign: Campaign) -> Result<()> {
    // This refuses with `not_found` unless the campaign is public.
    let shop = opening::find_opening(cx, campaign).await?.shop.id;
    accounts::require_reach(&cx.identity, account, shop).await?;
    store::remove(&mut *cx.infra.db.conn().await?, campaign, account).await
}

#[boxed]
pub async fn is_set(cx: &RemindersContext, account: AccountId, campaign: Campaign) -> Result<bool> {
    // This refuses with `not_found` unless the campaign is public.
    opening::find_opening(cx, campaign).await?;
    Ok(store::get(&mut *cx.infra.db.conn().await?, campaign, account).await?.is_some())
}
