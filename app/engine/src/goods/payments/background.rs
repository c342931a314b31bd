//! Registers the payments' background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::{
    Result,
    db::Tx,
    jobs::{self, Registry},
};

use super::{
    catching_up,
    context::PaymentsContext,
    events, following,
    jobs::{CatchUpPayments, FollowPayment, MailPayment, NotePaymentChange, PollPayment},
    telling::{self, PaymentMail},
};
use crate::notify::{
    NotifyContext,
    messages::{self, ByText},
};

const CHECK_EVERY: Duration = Duration::from_secs(10);

pub fn register(
    registry: &mut Registry,
    cx: &Arc<PaymentsContext>,
    notify: &Arc<NotifyContext>,
    texts: Arc<dyn PaymentMail>,
) {
    registry.handle(cx, |cx, job: FollowPayment| async move { following::follow(&cx, job).await });
    registry.handle(cx, |cx, PollPayment(job)| async move { following::poll(&cx, job).await });
    // If the operator discards one of these jobs, it is queued again. Otherwise money that was
    // taken would neither pay for its order nor be refunded.
    registry.on_discard(|tx, job: FollowPayment| Box::pin(queue_again(tx, job)));
    registry.on_discard(|tx, PollPayment(job)| Box::pin(queue_again(tx, job)));
    registry.handle(
        cx,
        |cx, job: NotePaymentChange| async move { events::note_change(&cx, job).await },
    );
    registry.handle(
        cx,
        |cx, CatchUpPayments { shop }| async move { catching_up::run(&cx, shop).await },
    );
    registry.repeat(CHECK_EVERY, cx, |cx| async move { catching_up::queue_due(&cx).await });
    let writing = &(cx.clone(), texts);
    messages::handle(registry, notify, writing, |(cx, texts), job: MailPayment| async move {
        telling::draft(&cx, &*texts, job, false).await
    });
    messages::handle(
        registry,
        notify,
        writing,
        |(cx, texts), ByText::<MailPayment>(job)| async move {
            telling::draft(&cx, &*texts, job, true).await
        },
    );
}

async fn queue_again(tx: &mut Tx, job: FollowPayment) -> Result<()> {
    jobs::enqueue(tx, &[job], None).await
}
