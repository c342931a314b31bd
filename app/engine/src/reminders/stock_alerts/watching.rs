//! Queues the messages of those who wait for something that has a free unit.

use dibs_domain::{id::ClaimableId, refusal::Code, template::Phase, text_kind::TextKind};
use dibs_infra::Result;

use super::{store, subject::Subject};
use crate::{
    identity::texting,
    notify::messages::Mailing,
    reminders::{context::RemindersContext, jobs::MailStockAlert},
};

/// The most messages about one claimable that a run queues. A unit is usually gone long before a
/// crowd could be told, and the rest then stay as they are.
const BATCH: u32 = 200;

/// Queues a batch of messages for each drop and offer that has a unit again. One that fails does
/// not hold up the others.
pub async fn queue_due(cx: &RemindersContext) -> Result<()> {
    let due = store::due(&mut *cx.infra.db.conn().await?).await?;
    let mut outcome = Ok(());
    for id in due {
        let queued = Box::pin(queue(cx, id)).await;
        outcome = outcome.and(queued);
    }
    outcome
}

async fn queue(cx: &RemindersContext, id: ClaimableId) -> Result<()> {
    let subject = match Subject::find(cx, id).await {
        // It is hidden or its shop is suspended. Keep its alerts, since that may be temporary.
        Err(error) if matches!(error.code(), Some(Code::Forbidden | Code::NotFound)) => {
            return Ok(());
        }
        found => found?,
    };
    if subject.phase == Phase::Closed {
        return store::remove_waiting(&mut *cx.infra.db.conn().await?, id, BATCH).await;
    }
    if !subject.is_available() {
        return Ok(());
    }
    let mut tx = cx.infra.db.begin().await?;
    let waiting = store::mark_queued(&mut tx, id, BATCH).await?;
    let addressed =
        Vec::from_iter(waiting.into_iter().map(|(account, asked_at)| {
            (account, MailStockAlert { claimable: id, account, asked_at })
        }));
    let mailing = Mailing::about(subject.campaign.id(), subject.shop.id);
    texting::queue_from_shop(&cx.identity, &mut tx, (mailing, TextKind::Stock), addressed).await?;
    tx.commit().await
}
