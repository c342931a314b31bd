//! Queues and drafts the mail to a draw's entrants.

use std::time::Duration;

use dibs_domain::{
    id::{ClaimableId, EntryId},
    locale::Locale,
};
use dibs_infra::{Result, batcher::MAX_BATCH, jobs::Next};

use super::{
    context::DrawsContext,
    jobs::MailEntrant,
    reads,
    store::entries,
    views::{EntryStatus, OwnEntry, Prize},
};
use crate::{
    claims::{Claimable, ClaimableDrop, ClaimableOffer},
    draw_state, identity,
    notify::{
        mail::MailText,
        messages::{self, Draft, Mailing},
    },
};

/// Queues the mail for one batch of entrants on each run.
pub async fn fan_out(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    match id {
        ClaimableId::Drop(_) => queue_batch::<ClaimableDrop>(cx, id).await,
        ClaimableId::Offer(_) => queue_batch::<ClaimableOffer>(cx, id).await,
    }
}

async fn queue_batch<S: Claimable>(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    let (claimable, mut tx) = (S::find(&cx.claims, id.into()).await?, cx.infra.db.begin().await?);
    claimable.lock(&mut tx, &[]).await?;
    let mut draw = draw_state::lock(&mut tx, id).await?;
    let ids = entries::ids(&mut tx, draw.id, draw.told_to, MAX_BATCH as u32).await?;
    let Some(&told_to) = ids.last() else { return Ok(Next::Done) };
    draw.told_to = told_to;
    draw_state::save(&mut tx, &draw);
    let mails = Vec::from_iter(ids.into_iter().map(|entry| MailEntrant { claimable: id, entry }));
    messages::queue(&mut tx, mailing_of(&claimable), mails).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Returns the mailing of a draw's drop or sale.
pub fn mailing_of(claimable: &impl Claimable) -> Mailing {
    Mailing::about(claimable.campaign().id(), claimable.shop())
}

/// Drafts an entrant's result. `is_award` is true for the mail that follows an award, and false
/// for the one that every entrant is queued. An entrant who has an award gets only the former.
pub async fn draft(
    cx: &DrawsContext,
    texts: &dyn DrawMail,
    claimable: ClaimableId,
    id: EntryId,
    is_award: bool,
) -> Result<Draft> {
    let found = entries::by_ids(&mut *cx.infra.db.conn().await?, claimable.into(), &[id]).await?;
    let Some(entry) = found.first() else { return Ok(Draft::Needless) };
    let own_entry = reads::of_entry(cx, claimable, id).await?;
    let kind = match (&own_entry.standing, is_award) {
        (
            EntryStatus::Coupon(_)
            | EntryStatus::Order(_)
            | EntryStatus::AtLimit
            | EntryStatus::Ineligible
            | EntryStatus::Lapsed,
            true,
        ) => "award",
        (EntryStatus::Waiting { .. } | EntryStatus::Cancelled, false) => "entry",
        _ => return Ok(Draft::Needless),
    };
    let prize = reads::prize(cx, claimable).await?;
    let text = texts.draw_result(entry.language, &prize, &own_entry);
    identity::mail_from_shop(
        &cx.identity,
        format!("{kind}-{id}"),
        (&prize.shop, entry.account),
        text,
    )
    .await
}

/// Writes the mail that tells an entrant how they fared.
pub trait DrawMail: Send + Sync {
    fn draw_result(&self, language: Locale, prize: &Prize, entry: &OwnEntry) -> MailText;
}
