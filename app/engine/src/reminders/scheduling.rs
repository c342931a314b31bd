//! Decides when a campaign's reminders are queued, and queues them again if its opening moves.

use std::time::Duration;

use dibs_domain::{
    id::{AccountId, Campaign},
    template::Phase,
    text_kind::TextKind,
};
use dibs_infra::{
    Result,
    db::Tx,
    jobs::{self, Next},
};

use super::{
    context::RemindersContext,
    jobs::MailReminder,
    opening,
    store::{self, ReminderLock},
};
use crate::{
    coupons::Remind,
    identity::texting,
    notify::{mail, messages::Mailing, texts},
};

/// The last mail should leave this long before the opening.
const LEAD: Duration = Duration::from_secs(10 * 60);
/// However many mails there are, the first leaves no more than this long before the opening.
const MAX_LEAD: Duration = Duration::from_secs(24 * 60 * 60);
/// A waiting job checks again this often, since more shoppers can ask.
const CHECK_EVERY: Duration = Duration::from_secs(60);

/// Waits until the mail must start in order to finish before the opening, then queues one batch of
/// reminders on each run. A campaign may have several of these jobs, which its lock keeps in step.
pub async fn fan_out(cx: &RemindersContext, campaign: Campaign) -> Result<Next> {
    let mut opening = opening::find_opening(cx, campaign).await?;
    // Counting them all is too slow to do under the lock.
    let lead = MAX_LEAD.min(LEAD + time_to_send(cx, campaign).await?);

    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, campaign).await?;
    opening.refresh(&mut tx).await?;
    let (named, now) = (store::named_opening(&mut tx, campaign).await?, cx.infra.now());
    if named.is_some_and(|named| opening.has_moved_from(named, now)) {
        store::start_over(&mut tx, &lock).await?;
        return tx.commit().await.map(|()| Next::Again(Duration::ZERO));
    }
    if store::count_pending(&mut tx, campaign, 1).await? == 0 {
        return Ok(Next::Done);
    }
    let until_opening =
        Duration::try_from(opening.opens_at.duration_since(now)).unwrap_or_default();
    if opening.is_on_hold(now) {
        // A drop that resumes queues a job of its own, so this one need not keep watch.
        return Ok(Next::Again(CHECK_EVERY.max(until_opening)));
    }
    if opening.phase != Phase::Closed && until_opening > lead {
        return Ok(Next::Again(CHECK_EVERY.min(until_opening - lead)));
    }
    let opens_at = named.unwrap_or(opening.opens_at);
    let accounts = store::mark_queued(&mut tx, &lock, opens_at).await?;
    let addressed =
        |account| (account, MailReminder { of: campaign, account, opens_at: Some(opens_at) });
    let reminders = Vec::from_iter(accounts.into_iter().map(addressed));
    let mailing = Mailing::about(campaign.id(), opening.shop.id);
    texting::queue_from_shop(&cx.identity, &mut tx, (mailing, TextKind::Reminder), reminders)
        .await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Returns how long a campaign's pending reminders take at most. Mail and texts go side by side.
async fn time_to_send(cx: &RemindersContext, campaign: Campaign) -> Result<Duration> {
    let mut conn = cx.infra.db.conn().await?;
    let all = store::count_pending(&mut conn, campaign, u32::MAX).await?;
    let with_numbers = match texts::offers(&cx.notify, TextKind::Reminder) {
        true => store::count_pending_with_numbers(&mut conn, campaign).await?,
        false => 0,
    };
    Ok(mail::time_to_send(&cx.notify, all).max(texts::time_to_send(&cx.notify, with_numbers)))
}

/// Makes a queued reminder pending again, because its mail cannot be sent now.
pub async fn put_back(cx: &RemindersContext, campaign: Campaign, account: AccountId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, campaign).await?;
    ensure_job(&mut tx, &lock).await?;
    store::mark_pending(&mut tx, &lock, &[account.0]).await?;
    tx.commit().await
}

/// Queues the campaign's job, unless a reminder is pending, in which case it has one. Call it before
/// making a reminder pending.
pub async fn ensure_job(tx: &mut Tx, lock: &ReminderLock) -> Result<()> {
    let campaign = *lock.held_by(tx);
    match store::count_pending(tx, campaign, 1).await? {
        0 => jobs::enqueue(tx, &[Remind { of: campaign }], None).await,
        _ => Ok(()),
    }
}
