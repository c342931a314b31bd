//! Queues and drafts the buyer's receipt, and the word of a refund or of its failure.

use std::time::Duration;

use dibs_domain::{id::PaymentId, refusal::Code, text_kind::TextKind};
use dibs_infra::Result;

use super::{
    context::PaymentsContext,
    jobs::MailPayment,
    payment::{Notice, Payment},
    store::rows,
};
use crate::{
    goods::orders::{self, OrderDetails},
    identity::{self, texting},
    notify::{
        mail::MailText,
        messages::{self, Draft, Mailing},
        texts::Wording,
    },
};

/// A message waits this long at a time for the answer to a refund that is being tried again.
const PAUSE: Duration = Duration::from_secs(10);

/// Queues the notice that is due, once. A notice of a refund may go by text, but a receipt goes
/// only by mail.
pub async fn queue(cx: &PaymentsContext, id: PaymentId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let locked = rows::lock(&mut tx, id).await?;
    let payment = locked.first().ok_or(Code::NotFound)?;
    let Some(notice) = payment.notice_due() else { return Ok(()) };
    let (mailing, message) = (
        Mailing::about(payment.sale.0, payment.shop),
        MailPayment { payment: id, notice, wakes: payment.wakes },
    );
    rows::save(&mut tx, &locked, &|payment| payment.told = Some(notice)).await?;
    if notice == Notice::Receipt {
        messages::queue(&mut tx, mailing, vec![message]).await?;
    } else {
        let addressed = vec![(rows::buyer(&mut tx, payment.order).await?, message)];
        let kind =
            if notice == Notice::Failure { TextKind::RefundFailed } else { TextKind::Refund };
        texting::queue_from_shop(&cx.identity, &mut tx, (mailing, kind), addressed).await?;
    }
    tx.commit().await
}

/// Drafts a message, unless it is about a refund and has stopped being true while it was queued.
pub async fn draft(
    cx: &PaymentsContext,
    texts: &dyn PaymentMail,
    job: MailPayment,
    is_text: bool,
) -> Result<Draft> {
    let mut conn = cx.infra.db.conn().await?;
    let payment = rows::get(&mut conn, job.payment).await?;
    if job.notice != Notice::Receipt && payment.notice() != Some(job.notice) {
        return Ok(if payment.is_refund_unanswered() {
            Draft::Wait(PAUSE)
        } else {
            Draft::Needless
        });
    }
    let buyer = rows::buyer(&mut conn, payment.order).await?;
    let order = orders::by_ids(&mut conn, &[payment.order]).await?.pop().ok_or(Code::NotFound)?;
    drop(conn);
    let placed = OrderDetails::of(&cx.goods, order).await?;
    let id = format!("{}-{}-{}", <&str>::from(job.notice), payment.id, job.wakes);
    if is_text {
        let wording = texts.refund_text(&placed, &payment, job.notice);
        return texting::text_from_shop(&cx.identity, id, (payment.shop, buyer), wording).await;
    }
    let text = texts.payment(&placed, &payment, job.notice);
    Ok(match identity::mail_from_shop(&cx.identity, id, (&placed.shop, buyer), text).await? {
        // A buyer with no email address needs no receipt, since the order's page is one.
        Draft::Skip(..) if job.notice == Notice::Receipt => Draft::Needless,
        draft => draft,
    })
}

/// Writes the messages about a payment, in the language in which its buyer pressed Pay.
pub trait PaymentMail: Send + Sync {
    fn payment(&self, placed: &OrderDetails, payment: &Payment, notice: Notice) -> MailText;
    fn refund_text(&self, placed: &OrderDetails, payment: &Payment, notice: Notice) -> Wording;
}
