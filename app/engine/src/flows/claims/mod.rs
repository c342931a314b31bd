//! Grabbing from a drop or an offer: a ticket first, then a claim that is committed in a group.

mod batch;
mod challenge;
pub(crate) mod claimable;
mod coupons;
mod presuming;
mod settling;
mod sharing;
pub(crate) mod ticket;

use std::time::{Duration, Instant};

use dibs_domain::{
    coupon::Coupon,
    draw::Allocation,
    id::{AccountId, StockId, TemplateId},
    order::Order,
    refusal::{Code, Reason},
};
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

pub use self::challenge::{Challenge, Solution};
pub(crate) use self::coupons::ClaimableDrop;
use self::{
    claimable::{Claim, Claimable, Prize},
    ticket::Ticket,
};
use crate::{
    Engine, Result, Secret,
    mechanisms::{batcher::Batcher, seal::Seal},
    owners::{accounts, shops},
};

type Queues<P> = Batcher<StockId, Claim, Win<P>>;

pub(crate) struct Memory {
    seal: Seal,
    challenges: Seal,
    drops: Queues<Coupon>,
    shared: sharing::Memory,
    pub(crate) offers: Queues<Order>,
}

impl Memory {
    pub(crate) fn new(secret: &Secret, tasks: &TaskTracker, runtime: &Handle) -> Self {
        Self {
            seal: Seal::new(secret, "tickets"),
            challenges: Seal::new(secret, "challenges"),
            drops: Batcher::new("claims", tasks, runtime),
            shared: Batcher::new("shared_claims", tasks, runtime),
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

pub async fn challenge(engine: &Engine, account: AccountId, id: TemplateId) -> Result<Challenge> {
    challenge_for::<ClaimableDrop>(engine, account, id.into()).await
}

pub async fn ticket(
    engine: &Engine,
    account: AccountId,
    id: TemplateId,
    solution: &Solution,
) -> Result<String> {
    ticket_for::<ClaimableDrop>(engine, account, id.into(), solution).await
}

pub async fn claim(
    engine: &Engine,
    account: AccountId,
    id: TemplateId,
    sealed: &str,
) -> Result<Win<Coupon>> {
    submit::<ClaimableDrop>(engine, &engine.claims.drops, (account, id.into()), sealed, 1).await
}

/// It can be had before the opening, and its ticket's ten minutes then start at the opening.
pub(crate) async fn challenge_for<S: Claimable>(
    engine: &Engine,
    account: AccountId,
    id: StockId,
) -> Result<Challenge> {
    let opens_at = S::find(engine, id).await?.opens_at().unwrap_or_default();
    Ok(Challenge::new(
        &engine.claims.challenges,
        id,
        Ticket::new(account, engine.now().max(opens_at)),
    ))
}

/// A ticket is given only inside the window, even when the stock is gone. Nothing is stored.
pub(crate) async fn ticket_for<S: Claimable>(
    engine: &Engine,
    account: AccountId,
    id: StockId,
    solution: &Solution,
) -> Result<String> {
    let (claimable, now) = (S::find(engine, id).await?, engine.now());
    shops::active(engine, claimable.shop()).await?;
    // First, so that a shopper hears of it while there is still time to verify.
    if claimable.guards().verified_only
        && !Box::pin(accounts::get(engine, account)).await?.is_email_verified
    {
        return Err(Code::Forbidden.because(Reason::VerifiedOnly).into());
    }
    claimable.phase(now).admits()?;
    let ticket = match claimable.guards().proof_of_work {
        true => solution.ticket(&engine.claims.challenges, (account, id), now)?,
        false => Ticket::new(account, now),
    };
    Ok(ticket.seal(&engine.claims.seal, id, claimable.drop_code()))
}

/// Succeeds only after the commit. An expired ticket or a closed window is not refused here, as
/// it may be a winner asking again.
pub(crate) async fn submit<S: Claimable>(
    engine: &Engine,
    queues: &Queues<Prize<S>>,
    (account, id): (AccountId, StockId),
    sealed: &str,
    quantity: u32,
) -> Result<Win<Prize<S>>> {
    let ticket = open_ticket::<S>(engine, (account, id), sealed, Allocation::FirstCome).await?;
    queues.submit(engine.for_batches(), id, Claim { ticket, quantity }, batch::run::<S>).await
}

/// For a claimable that must give out its prizes in this way, which is fixed at its publication.
pub(crate) async fn open_ticket<S: Claimable>(
    engine: &Engine,
    (account, id): (AccountId, StockId),
    sealed: &str,
    allocation: Allocation,
) -> Result<Ticket> {
    let claimable = S::find(engine, id).await?;
    match claimable.allocation() {
        own if own == allocation => {}
        Allocation::Draw => return Err(Code::Conflict.because(Reason::IsDraw).into()),
        Allocation::FirstCome => return Err(Code::Conflict.because(Reason::NotDraw).into()),
    }
    Ok(Ticket::open(&engine.claims.seal, sealed, account, id, claimable.drop_code())
        .ok_or(Code::BadTicket)?)
}

/// Bulk work calls this between its steps, holding nothing. While this node has claims waiting, it
/// keeps that work to a tenth of the time.
pub(crate) async fn give_way(engine: &Engine, step_began: Instant) {
    if engine.claims.drops.is_working() || engine.claims.offers.is_working() {
        tokio::time::sleep((step_began.elapsed() * 9).min(Duration::from_secs(2))).await;
    }
}
