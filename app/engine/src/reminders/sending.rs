//! The jobs that wait for an opening and mail its reminders.

use std::time::Duration;

use dibs_domain::{
    holder::Holder,
    id::{AccountId, Campaign},
    locale::Locale,
    template::Phase,
};
use dibs_infra::{Result, jobs::Next};

use super::{
    context::RemindersContext,
    jobs::MailReminder,
    opening::{self, Opening},
    store,
};
use crate::{
    identity,
    notify::{
        mail::{self, MailText},
        messages::{self, Cause, Draft, Mailing},
    },
};

/// The last mail should leave this long before the opening.
const LEAD: Duration = Duration::from_secs(10 * 60);
/// However many mails there are, the first leaves no more than this long before the opening.
const MAX_LEAD: Duration = Duration::from_secs(24 * 60 * 60);
/// A waiting job checks again this often, since an opening can move and more shoppers can ask.
const CHECK_EVERY: Duration = Duration::from_secs(60);

/// Waits until the mail must start in order to finish before the opening, then queues one batch of
/// reminders on each run.
pub async fn fan_out(cx: &RemindersContext, campaign: Campaign) -> Result<Next> {
    let opening = opening::find_opening(cx, campaign).await?;
    let count = store::count_pending(&mut *cx.infra.db.conn().await?, campaign, u32::MAX).await?;
    let lead = MAX_LEAD.min(LEAD + mail::time_to_send(&cx.notify, count));
    let until_opening =
        Duration::try_from(opening.opens_at.duration_since(cx.infra.now())).unwrap_or_default();
    if count > 0 && opening.phase == Phase::Paused {
        return Ok(Next::Again(CHECK_EVERY));
    }
    if count > 0 && opening.phase != Phase::Closed && until_opening > lead {
        return Ok(Next::Again(CHECK_EVERY.min(until_opening - lead)));
    }
    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, campaign).await?;
    if count == 0 {
        // A reminder may have been set since the count.
        let is_done = store::count_pending(&mut tx, campaign, 1).await? == 0;
        return Ok(if is_done { Next::Done } else { Next::Again(Duration::ZERO) });
    }
    let accounts = store::mark_queued(&mut tx, &lock).await?;
    let mails =
        Vec::from_iter(accounts.into_iter().map(|account| MailReminder { of: campaign, account }));
    messages::queue(&mut tx, Mailing::about(campaign.id(), opening.shop.id), mails).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Drafts one reminder, unless the shopper has cancelled it or the campaign has closed.
pub async fn draft(
    cx: &RemindersContext,
    texts: &dyn ReminderMail,
    campaign: Campaign,
    account: AccountId,
) -> Result<Draft> {
    let (opening, mut conn) =
        (opening::find_opening(cx, campaign).await?, cx.infra.db.conn().await?);
    let language = store::get(&mut conn, campaign, account).await?;
    drop(conn);
    let Some(language) = language else { return Ok(Draft::Needless) };
    if opening.phase == Phase::Closed {
        return Ok(Draft::Skip(Holder::Account(account), Cause::TooLate));
    }
    let text = texts.reminder(language, &opening);
    identity::mail_from_shop(
        &cx.identity,
        format!("reminder-{}-{account}", campaign.id()),
        (&opening.shop, account),
        text,
    )
    .await
}

/// Writes the mail that says a drop or a sale is about to open.
pub trait ReminderMail: Send + Sync {
    fn reminder(&self, language: Locale, opening: &Opening) -> MailText;
}
