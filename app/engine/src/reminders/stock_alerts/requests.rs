//! Sets and cancels a stock alert.

use std::sync::Arc;

use dibs_domain::{
    id::{AccountId, ClaimableId},
    locale::Locale,
    refusal::{Code, Reason},
    shop::Shop,
    template::Phase,
    text_kind::TextKind,
};
use dibs_infra::{Result, boxed};

use super::{store, subject::Subject};
use crate::{
    coupons::drops,
    goods::sales,
    identity::{
        accounts::{self, Account},
        texting,
    },
    reminders::context::RemindersContext,
};

/// True if this account's stock alerts from a shop come by text.
pub fn is_texted(cx: &RemindersContext, shop: &Shop, account: &Account) -> bool {
    texting::is_texted(&cx.identity, shop, account, TextKind::Stock)
}

/// Sets an alert for an account that mail or a text can reach, if the drop or the offer is sold out.
/// Asking again changes nothing until the message has been queued, and then asks for another.
#[boxed]
pub async fn set(
    cx: &RemindersContext,
    account: AccountId,
    id: ClaimableId,
    language: Locale,
) -> Result<()> {
    let shop = require_sold_out(cx, account, id).await?;
    let found = accounts::get(&cx.identity, account).await?;
    if !found.is_email_verified && !is_texted(cx, &shop, &found) {
        return Err(Code::Forbidden.because(Reason::ReminderNeedsEmail).into());
    }
    store::add(&mut *cx.infra.db.conn().await?, account, id, language).await
}

/// Sets an alert whether or not the account has verified an address yet. The mail goes only if it
/// has by then.
#[boxed]
pub async fn set_before_verifying(
    cx: &RemindersContext,
    account: AccountId,
    id: ClaimableId,
    language: Locale,
) -> Result<()> {
    require_sold_out(cx, account, id).await?;
    store::add(&mut *cx.infra.db.conn().await?, account, id, language).await
}

/// Returns the shop of a drop or an offer that is sold out. It refuses a draw too, since a unit that
/// comes back there goes to the next entrant in line.
async fn require_sold_out(
    cx: &RemindersContext,
    account: AccountId,
    id: ClaimableId,
) -> Result<Arc<Shop>> {
    let subject = Subject::find(cx, id).await?;
    accounts::require_reach(&cx.identity, account, subject.shop.id).await?;
    match subject {
        Subject { is_draw: true, .. } => Err(Code::Conflict.because(Reason::IsDraw).into()),
        Subject { phase: Phase::Closed, .. } => Err(Code::Closed.into()),
        Subject { remaining: 1.., .. } => Err(Code::Conflict.because(Reason::NotSoldOut).into()),
        Subject { shop, .. } => Ok(shop),
    }
}

#[boxed]
pub async fn cancel(cx: &RemindersContext, account: AccountId, id: ClaimableId) -> Result<()> {
    let shop = Subject::find(cx, id).await?.shop.id;
    accounts::require_reach(&cx.identity, account, shop).await?;
    store::remove(&mut *cx.infra.db.conn().await?, account, id).await
}

/// True if the account is still waiting to hear. A sold-out page asks this for each visitor, so it
/// takes one statement.
#[boxed]
pub async fn is_set(cx: &RemindersContext, account: AccountId, id: ClaimableId) -> Result<bool> {
    // This refuses with `not_found` unless the claimable is public.
    match id {
        ClaimableId::Drop(id) => drops::get(&cx.coupons, id).await.map(drop)?,
        ClaimableId::Offer(id) => sales::of_offer(&cx.goods, id).await.map(drop)?,
    }
    let found = store::get(&mut *cx.infra.db.conn().await?, account, id).await?;
    Ok(found.is_some_and(|alert| !alert.is_queued))
}
