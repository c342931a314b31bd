//! Drafts one stock alert.

use dibs_domain::id::StockId;
use dibs_infra::Result;

use super::{store, subject::Subject};
use crate::{
    identity::{self, texting},
    notify::messages::Draft,
    reminders::{context::RemindersContext, jobs::MailStockAlert, sending::ReminderMail},
};

/// Drafts one alert, if a unit is free at this moment and the shopper may have it. If it has gone
/// again since the message was queued, the shopper goes on waiting.
pub async fn draft(
    cx: &RemindersContext,
    texts: &dyn ReminderMail,
    MailStockAlert { claimable, account, asked_at }: MailStockAlert,
    is_text: bool,
) -> Result<Draft> {
    let found = store::get(&mut *cx.infra.db.conn().await?, account, claimable).await?;
    // Send nothing if the shopper has cancelled the alert, or has set a new one since.
    let Some(alert) = found.filter(|alert| alert.is_queued && alert.asked_at == asked_at) else {
        return Ok(Draft::Needless);
    };
    let subject = Subject::find(cx, claimable).await?;
    if !subject.is_available() {
        store::put_back(&mut *cx.infra.db.conn().await?, account, claimable).await?;
        return Ok(Draft::Needless);
    }
    if subject.is_at_limit(cx, account).await? {
        store::remove(&mut *cx.infra.db.conn().await?, account, claimable).await?;
        return Ok(Draft::Needless);
    }
    let id = format!("stock-{}-{account}-{}", StockId::from(claimable), asked_at.as_millisecond());
    if is_text {
        let wording = texts.stock_alert_text(alert.language, &subject);
        return texting::text_from_shop(&cx.identity, id, (subject.shop.id, account), wording)
            .await;
    }
    let text = texts.stock_alert(alert.language, &subject);
    identity::mail_from_shop(&cx.identity, id, (&subject.shop, account), text).await
}
