//! Drafts one reminder.

use dibs_domain::{holder::Holder, locale::Locale, template::Phase};
use dibs_infra::Result;

use super::{
    context::RemindersContext,
    jobs::MailReminder,
    opening::{self, Opening},
    scheduling,
    stock_alerts::Subject,
    store,
};
use crate::{
    identity::{self, texting},
    notify::{
        mail::MailText,
        messages::{Cause, Draft},
        texts::Wording,
    },
};

/// Drafts one reminder, unless the shopper has cancelled it or the campaign has closed. If the drop
/// has been put on hold or moved since the mail was queued, the reminder is sent later instead.
pub async fn draft(
    cx: &RemindersContext,
    texts: &dyn ReminderMail,
    MailReminder { of: campaign, account, opens_at }: MailReminder,
    is_text: bool,
) -> Result<Draft> {
    let (opening, mut conn) =
        (opening::find_opening(cx, campaign).await?, cx.infra.db.conn().await?);
    let language = store::get(&mut conn, campaign, account).await?;
    let (named, now) = (store::named_opening(&mut conn, campaign).await?, cx.infra.now());
    drop(conn);
    if opens_at.is_some() && opens_at != named {
        // The opening has moved since this message was queued, and the reminder will be queued
        // anew.
        return Ok(Draft::Needless);
    }
    if opening.is_on_hold(now) || named.is_some_and(|named| opening.has_moved_from(named, now)) {
        return scheduling::put_back(cx, campaign, account).await.map(|()| Draft::Needless);
    }
    let Some(language) = language else { return Ok(Draft::Needless) };
    if opening.phase == Phase::Closed {
        return Ok(Draft::Skip(Holder::Account(account), Cause::TooLate));
    }
    let id = format!("reminder-{}-{account}-{}", campaign.id(), opening.opens_at.as_second());
    if is_text {
        let wording = texts.reminder_text(language, &opening);
        return texting::text_from_shop(&cx.identity, id, (opening.shop.id, account), wording)
            .await;
    }
    let text = texts.reminder(language, &opening);
    identity::mail_from_shop(&cx.identity, id, (&opening.shop, account), text).await
}

/// Writes the mail or the text that says a drop or a sale is about to open, or has a unit again.
pub trait ReminderMail: Send + Sync {
    fn reminder(&self, language: Locale, opening: &Opening) -> MailText;
    fn reminder_text(&self, language: Locale, opening: &Opening) -> Wording;
    fn stock_alert(&self, language: Locale, subject: &Subject) -> MailText;
    fn stock_alert_text(&self, language: Locale, subject: &Subject) -> Wording;
}
