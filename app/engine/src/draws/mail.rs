//! Queues and sends the mail to a draw's entrants.

use std::time::Duration;

use dibs_domain::{
    id::{ClaimableId, EntryId},
    locale::Locale,
};
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    jobs::{self, Next, has_due},
};

use super::{
    context::DrawsContext,
    jobs::{MailEntrant, WINNER_MAIL},
    reads,
    store::entries,
    views::{EntryStatus, OwnEntry, Prize},
};
use crate::{
    claims::{Claimable, ClaimableDrop, ClaimableOffer},
    draw_state, identity,
    notify::mail::MailText,
};

/// Queues the mail for one batch of entrants. The job then goes to the back of the same queue,
/// which keeps that queue short.
pub async fn fan_out(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    // Winners' mail goes first: they have a limited time to pay, and all mail shares a rate limit.
    if has_due(&mut *cx.infra.db.conn().await?, WINNER_MAIL.name).await? {
        return Ok(Next::Again(Duration::from_secs(1)));
    }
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
    jobs::enqueue(&mut tx, &mails, None).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Mails an entrant their result. `is_award` is true for the mail that follows an award, and false
/// for the one that every entrant is queued. An entrant who has an award gets only the former.
pub async fn send(
    cx: &DrawsContext,
    texts: &dyn DrawMail,
    claimable: ClaimableId,
    id: EntryId,
    is_award: bool,
) -> Result<Next> {
    let found = entries::by_ids(&mut *cx.infra.db.conn().await?, claimable.into(), &[id]).await?;
    let Some(entry) = found.first() else { return Ok(Next::Done) };
    let own_entry = reads::of_entry(cx, claimable, id).await?;
    let kind = match (&own_entry.standing, is_award) {
        (
            EntryStatus::Coupon(_)
            | EntryStatus::Order(_)
            | EntryStatus::AtLimit
            | EntryStatus::Lapsed,
            true,
        ) => "award",
        (EntryStatus::Waiting { .. } | EntryStatus::Cancelled, false) => "entry",
        _ => return Ok(Next::Done),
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
