//! One batch of claims on one claimable, from the gate to the answers.
//!
//! The gate only sorts. Every answer comes from MySQL: a refusal from an unlocked read that proves
//! it, and everything else from one transaction under the lock.

use std::collections::{HashMap, HashSet};

use anyhow::anyhow;
use dibs_domain::{
    id::{AccountId, StockId},
    template::Phase,
};

use super::{
    Win,
    claimable::{Books, Claim, Claimable, Prize},
    settling::{self, Settled, Verdict},
};
use crate::{
    Engine, Result,
    owners::stock::{self, gate},
};

struct Batch<S: Claimable> {
    engine: Engine,
    claimable: S,
    verdicts: HashMap<Claim, Verdict<Prize<S>>>,
    /// The latest that MySQL showed, for the gate.
    remaining: u32,
    allowances: HashMap<AccountId, u32>,
}

pub async fn run<S: Claimable>(
    engine: Engine,
    id: StockId,
    claims: Vec<Claim>,
) -> Result<Vec<Result<Win<Prize<S>>>>> {
    let mut seen = HashSet::new();
    let distinct: Vec<Claim> =
        claims.iter().filter(|claim| seen.insert(**claim)).copied().collect();

    // Only the lock can say "closed" or "expired", so claims that seem late go straight to it.
    let (claimable, now) = (S::find(&engine, id).await?, engine.now());
    let (is_open, per_person) = (claimable.phase(now) == Phase::Open, claimable.per_person());
    let timely: Vec<Claim> =
        distinct.iter().filter(|c| is_open && !c.ticket.is_expired(now)).copied().collect();
    let asked: Vec<(AccountId, u32)> =
        timely.iter().map(|c| (c.ticket.account, c.quantity)).collect();
    let sorting =
        if timely.is_empty() { None } else { gate::admit(&engine, id, per_person, &asked).await };

    let mut batch = Batch {
        engine,
        claimable,
        verdicts: HashMap::new(),
        remaining: 0,
        allowances: HashMap::new(),
    };
    let is_admitted =
        |index: usize| sorting.as_ref().is_some_and(|s| s.admitted.get(index) == Some(&true));
    let aside: Vec<Claim> =
        (0..timely.len()).filter(|i| !is_admitted(*i)).map(|i| timely[i]).collect();
    batch.settle_by_reading(&aside).await?;
    let open: Vec<Claim> =
        distinct.into_iter().filter(|c| !batch.verdicts.contains_key(c)).collect();
    batch.settle_under_lock(id, &open).await?;

    let won = |claim: &Claim| matches!(batch.verdicts.get(claim), Some(Verdict::Won(_)));
    let truth =
        gate::Sorting { admitted: timely.iter().map(won).collect(), remaining: batch.remaining };
    if !timely.is_empty() && sorting != Some(truth) {
        let spent: Vec<_> = batch
            .allowances
            .iter()
            .map(|(account, left)| (*account, per_person.saturating_sub(*left)))
            .collect();
        gate::overwrite(&batch.engine, id, batch.remaining, &spent).await;
    }
    batch.answer(&claims).await
}

impl<S: Claimable> Batch<S> {
    /// Settles the claims whose answer one unlocked read proves.
    async fn settle_by_reading(&mut self, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let books = self.claimable.read(&mut *self.engine.db.conn().await?, claims).await?;
        for claim in claims {
            let verdict = match (books.used_tickets.get(&claim.ticket.id), books.allow(claim)) {
                (Some(prize), _) => Verdict::WonBefore(*prize),
                (None, Err(code)) => Verdict::Refused(code),
                (None, Ok(())) => continue,
            };
            self.verdicts.insert(*claim, verdict);
        }
        self.note(books);
        Ok(())
    }

    /// Settles the rest, each winning or losing alone, in one transaction.
    async fn settle_under_lock(&mut self, stock: StockId, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let Settled { verdicts, books } =
            match self.claimable.shortcut(&self.engine, claims).await? {
                Some(settled) => settled,
                None => settling::alone(&self.engine, &self.claimable, claims).await?,
            };
        self.verdicts.extend(claims.iter().copied().zip(verdicts));
        stock::forget(&self.engine, stock);
        let wins = self.verdicts.values().filter(|it| matches!(it, Verdict::Won(_))).count();
        metrics::counter!("dibs_wins_total").increment(wins as u64);
        self.note(books);
        Ok(())
    }

    fn note(&mut self, books: Books) {
        self.remaining = books.remaining;
        self.allowances.extend(books.allowances);
    }

    async fn answer(self, claims: &[Claim]) -> Result<Vec<Result<Win<Prize<S>>>>> {
        // Repeats count too: the node that made the first win may have died before this step.
        let has_won =
            |claim: &&Claim| !matches!(self.verdicts.get(claim), Some(Verdict::Refused(_)));
        let winners: Vec<AccountId> =
            claims.iter().filter(has_won).map(|c| c.ticket.account).collect();
        self.claimable.forget(&self.engine, &winners).await;

        let earlier = self.earlier_wins().await;
        let mut answered = HashSet::new();
        let answer = |claim: &Claim| match self.verdicts.get(claim) {
            Some(Verdict::Won(prize)) => {
                Ok(Win { prize: prize.clone(), is_repeat: !answered.insert(*claim) })
            }
            Some(Verdict::WonBefore(id)) => match earlier.as_ref().map_err(Clone::clone)?.get(id) {
                Some(prize) => Ok(Win { prize: prize.clone(), is_repeat: true }),
                None => Err(anyhow!("the win {id} has vanished").into()),
            },
            Some(Verdict::Refused(code)) => Err((*code).into()),
            None => Err(anyhow!("a claim was left unsettled").into()),
        };
        Ok(claims.iter().map(answer).collect())
    }

    async fn earlier_wins(&self) -> Result<HashMap<u64, Prize<S>>> {
        let id = |verdict: &Verdict<_>| {
            if let Verdict::WonBefore(id) = verdict { Some(*id) } else { None }
        };
        let ids: Vec<u64> = self.verdicts.values().filter_map(id).collect();
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        S::prizes(&mut *self.engine.db.conn().await?, ids).await
    }
}
