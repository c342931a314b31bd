//! Registers this feature's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    context::DrawsContext,
    drawing,
    jobs::{MailAward, MailEntrant},
    mail::{self, DrawMail},
};
use crate::draw_state::{self, AdvanceDraw, TellEntrants};

pub fn register(registry: &mut Registry, cx: &Arc<DrawsContext>, texts: Arc<dyn DrawMail>) {
    registry.handle(cx, |cx, AdvanceDraw { of }| async move { drawing::run(&cx, of).await });
    // Nothing else would ever close the draw.
    registry.on_discard(|tx, AdvanceDraw { of }| Box::pin(draw_state::wake(tx, of)));
    registry.handle(cx, |cx, TellEntrants { claimable }| async move {
        mail::fan_out(&cx, claimable).await
    });
    let mailing = &(cx.clone(), texts);
    registry.handle(mailing, |(cx, texts), MailAward { claimable, entry }| async move {
        mail::send(&cx, &*texts, claimable, entry, true).await
    });
    registry.handle(mailing, |(cx, texts), MailEntrant { claimable, entry }| async move {
        mail::send(&cx, &*texts, claimable, entry, false).await
    });
}
