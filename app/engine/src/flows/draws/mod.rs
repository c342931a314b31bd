//! Draws: entries during the window, then a ranking that anyone can check, and prizes down its line.

pub(super) mod drawing;
mod entering;
mod reads;
pub(super) mod telling;

use std::time::Duration;

use dibs_domain::{
    id::{Campaign, ClaimableId, EntryId, OfferId, StockId},
    refusal::{Code, Reason},
};
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

pub use self::{
    entering::{enter, is_draw},
    reads::{Mine, Prize, Progress, Standing, Summary, mine, prize, ranking, summary},
};
use super::{
    claims::Win,
    jobs::{self, Job},
};
use crate::{
    Result,
    mechanisms::{batcher::Batcher, db::Conn, memo::Memo},
    owners::draws::{self, Draw, State},
};

pub(crate) struct Memory {
    queues: Batcher<StockId, entering::Applicant, Win<EntryId>>,
    shown: Memo<StockId, Summary>,
}

impl Memory {
    pub(crate) fn new(tasks: &TaskTracker, runtime: &Handle) -> Self {
        Self {
            queues: Batcher::new("entries", tasks, runtime),
            shown: Memo::with_spares(Duration::from_secs(1)),
        }
    }
}

/// Picks a seed for each claimable, in the transaction that publishes it.
pub(super) async fn announce(tx: &mut Conn, of: Campaign, claimables: &[StockId]) -> Result<()> {
    draws::insert(tx, claimables).await?;
    wake(tx, of).await
}

/// Has a worker look at it: its closing may have moved, or a prize come free.
pub(super) async fn wake(tx: &mut Conn, of: Campaign) -> Result<()> {
    jobs::enqueue(tx, &[Job::Draw { of }], None).await
}

/// Under the claimables' lock. Once a draw has closed, nobody can keep its winners from their prizes.
pub(super) async fn call_off(
    tx: &mut Conn,
    of: Campaign,
    claimables: &[StockId],
    has_closed: bool,
) -> Result<()> {
    for draw in draws::many(tx, claimables).await? {
        match draw.state {
            State::Drawn | State::Cancelled => {}
            State::Open if !has_closed => {
                draws::save(tx, &Draw { state: State::Cancelled, ..draw });
                let claimable = match of {
                    Campaign::Drop(id) => ClaimableId::Drop(id),
                    Campaign::Sale(_) => ClaimableId::Offer(OfferId(draw.id.0)),
                };
                jobs::enqueue(tx, &[Job::TellEntrants { claimable }], None).await?;
            }
            _ => return Err(Code::Conflict.because(Reason::DrawUnderWay).into()),
        }
    }
    Ok(())
}
