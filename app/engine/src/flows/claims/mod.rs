//! Grabbing a coupon from a drop: a ticket first, then a claim that is committed in a group.

mod batch;
mod ticket;

use std::time::{Duration, Instant};

use dibs_domain::{
    coupon::Coupon,
    id::{AccountId, TemplateId},
    refusal::Code,
};
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use self::ticket::Ticket;
use super::drops;
use crate::{
    Engine, Result, Secret,
    mechanisms::{batcher::Batcher, seal::Seal},
};

pub(crate) struct Memory {
    seal: Seal,
    queues: Batcher<TemplateId, Ticket, Win>,
}

impl Memory {
    pub(crate) fn new(secret: &Secret, tasks: &TaskTracker, runtime: &Handle) -> Self {
        Self { seal: Seal::new(secret, "tickets"), queues: Batcher::new(tasks, runtime) }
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
    Ok(Ticket::new(account, now).seal(&engine.claims.seal, &drop))
}

/// Succeeds only after the commit. An expired ticket or a closed window is not refused here, as
/// it may be a winner asking again.
pub async fn claim(
    engine: &Engine,
    account: AccountId,
    id: TemplateId,
    sealed: &str,
) -> Result<Win> {
    let drop = drops::published(engine, id).await?;
    let ticket =
        Ticket::open(&engine.claims.seal, sealed, account, &drop).ok_or(Code::BadTicket)?;
    engine.claims.queues.submit(engine.for_batches(), id, ticket, batch::run).await
}

/// Bulk work calls this between its steps, holding nothing. While this node has claims waiting, it
/// keeps that work to a tenth of the time.
pub(crate) async fn give_way(engine: &Engine, step_began: Instant) {
    if engine.claims.queues.is_working() {
        tokio::time::sleep((step_began.elapsed() * 9).min(Duration::from_secs(2))).await;
    }
}
