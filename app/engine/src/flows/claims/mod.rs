//! Grabbing from a drop or an offer: a ticket first, then a claim that is committed in a group.

mod batch;
mod coupons;
pub(crate) mod stall;
mod ticket;

use std::time::{Duration, Instant};

use dibs_domain::{
    coupon::Coupon,
    id::{AccountId, StockId, TemplateId},
    order::Order,
    refusal::Code,
};
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use self::{
    coupons::DropStall,
    stall::{Claim, Prize, Stall},
    ticket::Ticket,
};
use crate::{
    Engine, Result, Secret,
    mechanisms::{batcher::Batcher, seal::Seal},
};

type Queues<P> = Batcher<StockId, Claim, Win<P>>;

pub(crate) struct Memory {
    seal: Seal,
    drops: Queues<Coupon>,
    pub(crate) offers: Queues<Order>,
}

impl Memory {
    pub(crate) fn new(secret: &Secret, tasks: &TaskTracker, runtime: &Handle) -> Self {
        Self {
            seal: Seal::new(secret, "tickets"),
            drops: Batcher::new("claims", tasks, runtime),
            offers: Batcher::new("orders", tasks, runtime),
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.drops.waiting() + self.offers.waiting()
    }
}

#[derive(Clone, Debug)]
pub struct Win<P> {
    pub prize: P,
    /// The ticket had already won this.
    pub is_repeat: bool,
}

pub async fn ticket(engine: &Engine, account: AccountId, id: TemplateId) -> Result<String> {
    ticket_for::<DropStall>(engine, account, id.into()).await
}

pub async fn claim(
    engine: &Engine,
    account: AccountId,
    id: TemplateId,
    sealed: &str,
) -> Result<Win<Coupon>> {
    submit::<DropStall>(engine, &engine.claims.drops, (account, id.into()), sealed, 1).await
}

/// A ticket is given only inside the window, even when the stock is gone. Nothing is stored.
pub(crate) async fn ticket_for<S: Stall>(
    engine: &Engine,
    account: AccountId,
    id: StockId,
) -> Result<String> {
    let (stall, now) = (S::find(engine, id).await?, engine.now());
    stall.phase(now).admits()?;
    Ok(Ticket::new(account, now).seal(&engine.claims.seal, id, stall.drop_code()))
}

/// Succeeds only after the commit. An expired ticket or a closed window is not refused here, as
/// it may be a winner asking again.
pub(crate) async fn submit<S: Stall>(
    engine: &Engine,
    queues: &Queues<Prize<S>>,
    (account, id): (AccountId, StockId),
    sealed: &str,
    quantity: u32,
) -> Result<Win<Prize<S>>> {
    let drop_code = S::find(engine, id).await?.drop_code();
    let ticket =
        Ticket::open(&engine.claims.seal, sealed, account, id, drop_code).ok_or(Code::BadTicket)?;
    queues.submit(engine.for_batches(), id, Claim { ticket, quantity }, batch::run::<S>).await
}

/// Bulk work calls this between its steps, holding nothing. While this node has claims waiting, it
/// keeps that work to a tenth of the time.
pub(crate) async fn give_way(engine: &Engine, step_began: Instant) {
    if engine.claims.drops.is_working() || engine.claims.offers.is_working() {
        tokio::time::sleep((step_began.elapsed() * 9).min(Duration::from_secs(2))).await;
    }
}
