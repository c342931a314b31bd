//! Refuses a crowd on a sold-out drop with one small read for each batch, however large that is.
//!
//! Once many have been refused, the node reads who the drop's winners are. While MySQL shows that no
//! coupon has been issued since, a ticket that is not among theirs has not won. The claims of the
//! winners themselves are looked up as usual.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use dibs_domain::id::{AccountId, TemplateId};
use dibs_infra::{Infra, Result};
use tokio::time::sleep;

use super::claim::Claim;
use crate::{
    coupons::winners::{self, Issued},
    stock::TicketId,
};

/// The winners are read after this many claims, or half as many as there are winners if that is more.
/// By then, the look-ups have cost about as much as that read does.
const MIN_CROWD: u64 = 1_000;
const MAX_WINNERS_EACH: u64 = 100_000;
/// The node keeps no more than this many, of all drops together.
const MAX_WINNERS: u64 = 500_000;
const LIFETIME: Duration = Duration::from_secs(60);
/// A batch under this size waits a moment, so that the next is larger. Otherwise batches would shrink
/// until their reads cost as much as look-ups.
const SMALL_BATCH: usize = 16;
const PAUSE: Duration = Duration::from_millis(1);

struct Winners {
    as_of: Issued,
    tickets: HashSet<TicketId>,
    wallets: HashSet<AccountId>,
}

struct SoldOutDrop {
    since: Instant,
    claims: u64,
    /// The winners are read once this many claims have come.
    due_at: u64,
    /// The number of winners that are known, or are being read.
    reserved: u64,
    winners: Option<Arc<Winners>>,
}

#[derive(Default)]
pub struct SoldOutDrops(Mutex<HashMap<TemplateId, SoldOutDrop>>);

impl SoldOutDrops {
    /// Returns those of the claims for which `sold_out` is the answer, if it can tell cheaply.
    pub async fn losers(
        &self,
        infra: &Infra,
        id: TemplateId,
        claims: &[Claim],
    ) -> Result<Vec<Claim>> {
        let (known, is_due) = self.count(id, claims.len() as u64);
        let Some(winners) = known else {
            if is_due {
                self.read_winners(infra, id).await?;
            }
            return Ok(Vec::new());
        };
        if claims.len() < SMALL_BATCH {
            sleep(PAUSE).await;
        }
        if winners::issued_so_far(&mut *infra.db.conn().await?, id).await? != winners.as_of {
            self.drops().remove(&id);
            return Ok(Vec::new());
        }
        let has_not_won = |claim: &&Claim| {
            !winners.tickets.contains(&claim.ticket.id)
                && !winners.wallets.contains(&claim.ticket.account)
        };
        Ok(claims.iter().filter(has_not_won).copied().collect())
    }

    /// Counts a batch's claims. Returns the winners if they are known, and whether they are due.
    fn count(&self, id: TemplateId, claims: u64) -> (Option<Arc<Winners>>, bool) {
        let mut drops = self.drops();
        if drops.get(&id).is_none_or(|drop| drop.since.elapsed() > LIFETIME) {
            drops.retain(|_, drop| drop.since.elapsed() < LIFETIME);
        }
        let new = || SoldOutDrop {
            since: Instant::now(),
            claims: 0,
            due_at: MIN_CROWD,
            reserved: 0,
            winners: None,
        };
        let drop = drops.entry(id).or_insert_with(new);
        drop.claims += claims;
        (drop.winners.clone(), drop.claims >= drop.due_at)
    }

    /// Reads the winners, or else puts that off. The stock is read first, so a coupon that is issued
    /// in between makes it differ at the next batch.
    async fn read_winners(&self, infra: &Infra, id: TemplateId) -> Result<()> {
        let mut conn = infra.db.conn().await?;
        let as_of = winners::issued_so_far(&mut conn, id).await?;
        {
            let mut drops = self.drops();
            let room = MAX_WINNERS.saturating_sub(drops.values().map(|drop| drop.reserved).sum());
            let Some(drop) = drops.get_mut(&id) else { return Ok(()) };
            let fits =
                as_of.stock.remaining() == 0 && as_of.ever_issued <= room.min(MAX_WINNERS_EACH);
            drop.due_at = if fits { as_of.ever_issued / 2 } else { u64::MAX };
            if drop.claims < drop.due_at {
                return Ok(());
            }
            drop.reserved = as_of.ever_issued;
        }
        let coupons = winners::tickets_and_wallets(&mut conn, id).await?;
        let winners = Arc::new(Winners {
            as_of,
            tickets: coupons.iter().filter_map(|(ticket, _)| *ticket).collect(),
            wallets: coupons.iter().filter_map(|(_, wallet)| *wallet).collect(),
        });
        self.drops().entry(id).and_modify(|drop| drop.winners = Some(winners));
        Ok(())
    }

    fn drops(&self) -> MutexGuard<'_, HashMap<TemplateId, SoldOutDrop>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
