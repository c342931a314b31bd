//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    context::DrawsContext,
    drawing,
    jobs::{MailAward, MailEntrant},
    mail::{self, DrawMail, Notice},
    store::{networks, sweeping},
};
use crate::{
    draw_state::{self, AdvanceDraw, TellEntrants},
    notify::{
        NotifyContext,
        messages::{self, ByText},
    },
};

pub fn register(
    registry: &mut Registry,
    cx: &Arc<DrawsContext>,
    notify: &Arc<NotifyContext>,
    texts: Arc<dyn DrawMail>,
) {
    registry.handle(cx, |cx, AdvanceDraw { of }| async move { drawing::run(&cx, of).await });
    // If the operator discards this job, it is queued again, since nothing else closes a draw.
    registry.on_discard(|tx, AdvanceDraw { of }| Box::pin(draw_state::wake(tx, of)));
    registry.handle(cx, |cx, TellEntrants { claimable }| async move {
        mail::fan_out(&cx, claimable).await
    });
    registry.sweep(networks::SWEEP);
    registry.repeat(sweeping::EVERY, cx, |cx| async move { sweeping::run(&cx.infra.db).await });
    let writing = &(cx.clone(), texts);
    messages::handle(registry, notify, writing, |(cx, texts), job: MailAward| async move {
        mail::draft(&cx, &*texts, job.claimable, job.entry, Notice::AwardMail).await
    });
    messages::handle(registry, notify, writing, |(cx, texts), job: MailEntrant| async move {
        mail::draft(&cx, &*texts, job.claimable, job.entry, Notice::EntrantMail).await
    });
    messages::handle(
        registry,
        notify,
        writing,
        |(cx, texts), ByText::<MailAward>(job)| async move {
            mail::draft(&cx, &*texts, job.claimable, job.entry, Notice::AwardText).await
        },
    );
    messages::handle(
        registry,
        notify,
        writing,
        |(cx, texts), ByText::<MailEntrant>(job)| async move {
            mail::draft(&cx, &*texts, job.claimable, job.entry, Notice::EntrantText).await
        },
    );
}
