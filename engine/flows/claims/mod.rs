//! Grabbing a coupon from a drop: a ticket first, then a claim that is committed in a group.

mod batch;
mod ticket;

use dibs_domain::{
    coupon::Coupon,
    id::{AccountId, TemplateId},
    refusal::Code,
};
use tokio_util::task::TaskTracker;

use self::ticket::{Sealer, Ticket};
use super::drops;
use crate::{Engine, Result, Secret, mechanisms::batcher::Batcher};

pub(crate) struct Memory {
    sealer: Sealer,
    queues: Batcher<TemplateId, Ticket, Win>,
}

impl Memory {
    pub(crate) fn new(secret: &Secret, tasks: &TaskTracker) -> Self {
        Self { sealer: Sealer::new(secret), queues: Batcher::new(tasks) }
    }
}

#[derive(Clone, Debug)]
pub struct Win {
    pub coupon: Coupon,
    /// The ticket had already won this coupon.
    pub is_repeat: bool,
}

/// A ticket is given only inside the window, even when the stock is gone. Nothing is stored.
pub async fn ticket(engine: &Engine, account: AccountId, id: TemplateId) -> Result<String> {
    let (drop, now) = (drops::published(engine, id).await?, engine.now());
    drop.template.phase(now).admits()?;
    engine.claims.sealer.seal(&Ticket::new(account, now), &drop)
}

/// Succeeds only after the commit. An expired ticket or a closed window is not refused here, as
/// it may be a winner asking again.
pub async fn claim(engine: &Engine, account: AccountId, id: TemplateId, sealed: &str) -> Result<Win> {
    let drop = drops::published(engine, id).await?;
    let ticket = engine.claims.sealer.open(sealed, account, &drop).ok_or(Code::BadTicket)?;
    engine.claims.queues.submit(engine, id, ticket, batch::run).await
}
