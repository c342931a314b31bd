//! Runs one batch of claims on one claimable, from the gate to the answers.
//!
//! The gate only predicts who will win. Every answer comes from MySQL: from an unlocked read, if
//! that proves a refusal or an earlier win, and otherwise from one transaction under the lock.

use std::collections::{HashMap, HashSet};

use anyhow::anyhow;
use dibs_domain::{
    id::{AccountId, StockId},
    shop,
    template::Phase,
};
use dibs_infra::Result;

use super::{
    claim::{Claim, Decisions, Verdict, Win},
    claimable::{Claimable, Prize},
    context::ClaimsContext,
    decide,
};
use crate::stock::{
    Availability,
    gate::{self, Prediction},
};

/// What has been learnt and decided so far about one batch.
struct Batch<S: Claimable> {
    cx: ClaimsContext,
    claimable: S,
    verdicts: HashMap<Claim, Verdict<Prize<S>>>,
    /// The units left, as MySQL last showed them. The gate is corrected with this.
    remaining: u32,
    /// How many more units each account may have, as MySQL last showed it.
    allowances: HashMap<AccountId, u32>,
}

/// Decides a batch, and returns one answer for each claim, in order. An outer error fails them all.
pub async fn run<S: Claimable>(
    cx: ClaimsContext,
    id: StockId,
    claims: Vec<Claim>,
) -> Result<Vec<Result<Win<Prize<S>>>>> {
    // Copies of one claim, as from a double click or a retry, are decided once.
    let mut seen = HashSet::new();
    let distinct: Vec<Claim> =
        claims.iter().filter(|claim| seen.insert(**claim)).copied().collect();

    // Ask the gate which claims are likely to win. Claims that seem late skip it and go straight to
    // the lock, because "closed" and "expired" may be answered only there.
    let (claimable, now) = (S::find(&cx, id).await?, cx.infra.now());
    let (is_open, per_person) = (claimable.phase(now) == Phase::Open, claimable.per_person());
    let in_time: Vec<Claim> =
        distinct.iter().filter(|claim| is_open && !claim.ticket.is_expired(now)).copied().collect();
    let requests: Vec<(AccountId, u32)> =
        in_time.iter().map(|claim| (claim.ticket.account, claim.quantity)).collect();
    let prediction = if in_time.is_empty() {
        None
    } else {
        gate::admit(&cx.infra, id, per_person, &requests).await
    };

    // Try to answer the likely losers without the lock, then decide all that is left under it.
    let mut batch =
        Batch { cx, claimable, verdicts: HashMap::new(), remaining: 0, allowances: HashMap::new() };
    let is_admitted = |index: usize| {
        prediction.as_ref().is_some_and(|gate| gate.admitted.get(index) == Some(&true))
    };
    let likely_losers: Vec<Claim> =
        (0..in_time.len()).filter(|i| !is_admitted(*i)).map(|i| in_time[i]).collect();
    batch.decide_without_lock(&likely_losers).await?;
    let undecided: Vec<Claim> =
        distinct.into_iter().filter(|claim| !batch.verdicts.contains_key(claim)).collect();
    batch.decide_under_lock(&undecided).await?;

    // If the gate was missing or predicted wrongly, overwrite it with what MySQL showed.
    let won = |claim: &Claim| matches!(batch.verdicts.get(claim), Some(Verdict::Won(_)));
    let actual =
        Prediction { admitted: in_time.iter().map(won).collect(), remaining: batch.remaining };
    if !in_time.is_empty() && prediction != Some(actual) {
        let held: Vec<_> = batch
            .allowances
            .iter()
            .map(|(account, left)| (*account, per_person.saturating_sub(*left)))
            .collect();
        gate::overwrite(&batch.cx.infra, id, batch.remaining, &held).await;
    }
    batch.answer(&claims).await
}

impl<S: Claimable> Batch<S> {
    /// Decides the claims whose answer one unlocked read proves: the ticket has already won, the
    /// shopper is at their limit, or too few units are left. The others stay undecided.
    async fn decide_without_lock(&mut self, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let availability =
            self.claimable.read_availability(&mut *self.cx.infra.db.conn().await?, claims).await?;
        for claim in claims {
            let verdict =
                match (availability.used_tickets.get(&claim.ticket.id), claim.check(&availability))
                {
                    (Some(prize), _) => Verdict::WonBefore(*prize),
                    (None, Err(code)) => Verdict::Refused(code),
                    (None, Ok(())) => continue,
                };
            self.verdicts.insert(*claim, verdict);
        }
        self.record_availability(availability);
        Ok(())
    }

    /// Decides the claims in one transaction, under the claimable's lock. Each wins or loses by
    /// itself.
    async fn decide_under_lock(&mut self, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let Decisions { verdicts, availability } =
            match self.claimable.try_fast_path(&self.cx, claims).await? {
                Some(decisions) => decisions,
                None => decide::in_own_transaction(&self.cx, &self.claimable, claims).await?,
            };
        self.verdicts.extend(claims.iter().copied().zip(verdicts));
        let wins =
            self.verdicts.values().filter(|verdict| matches!(verdict, Verdict::Won(_))).count();
        metrics::counter!("dibs_wins_total").increment(wins as u64);
        self.record_availability(availability);
        Ok(())
    }

    /// Keeps what MySQL just showed, for correcting the gate.
    fn record_availability(&mut self, availability: Availability) {
        self.remaining = availability.remaining;
        self.allowances.extend(availability.allowances);
    }

    /// Turns the verdicts into one answer for each claim. If a winning claim was sent more than
    /// once, its later copies are answered as repeats.
    async fn answer(self, claims: &[Claim]) -> Result<Vec<Result<Win<Prize<S>>>>> {
        let has_won_before =
            |claim: &&Claim| matches!(self.verdicts.get(claim), Some(Verdict::WonBefore(_)));
        let earlier_winners =
            Vec::from_iter(claims.iter().filter(has_won_before).map(|claim| claim.ticket.account));
        S::invalidate_winners(&self.cx, &earlier_winners).await;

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
            Some(Verdict::ShopSuspended) => Err(shop::suspended().into()),
            None => Err(anyhow!("a claim was left unsettled").into()),
        };
        Ok(claims.iter().map(answer).collect())
    }

    /// Loads, by id, the prizes that this batch's tickets won in earlier batches.
    async fn earlier_wins(&self) -> Result<HashMap<u64, Prize<S>>> {
        let id = |verdict: &Verdict<_>| {
            if let Verdict::WonBefore(id) = verdict { Some(*id) } else { None }
        };
        let ids: Vec<u64> = self.verdicts.values().filter_map(id).collect();
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        S::prizes(&mut *self.cx.infra.db.conn().await?, ids).await
    }
}
