//! Runs one batch of claims on one claimable, from its screening to its answers.
//!
//! Screening only predicts who will win. Every answer comes from MySQL: from an unlocked read, if
//! that proves a refusal or an earlier win, and otherwise from one transaction under the lock.

use std::collections::{HashMap, HashSet};

use anyhow::anyhow;
use dibs_domain::{id::StockId, refusal::Code, shop, template::Phase};
use dibs_infra::{Result, batcher::Answers, db::Invalidation};

use super::{
    claim::{Claim, Decisions, Verdict, Win},
    claimable::{Claimable, Prize},
    context::{ClaimsContext, MAX_CLAIMS_TO_SHARE},
    decide,
    forecast::Forecast,
    screening::Screening,
};
use crate::stock::Availability;

/// What has been learnt and decided so far about one batch.
struct Batch<S: Claimable> {
    cx: ClaimsContext,
    claimable: S,
    verdicts: HashMap<Claim, Verdict<Prize<S>>>,
    /// What MySQL last showed, with the allowances from every read.
    seen: Option<Availability>,
    invalidation: Invalidation,
}

/// Decides a batch, and returns one answer for each claim, in order. An outer error fails them all.
pub async fn run<S: Claimable>(
    cx: ClaimsContext,
    id: StockId,
    claims: Vec<Claim>,
) -> Result<Answers<Win<Prize<S>>>> {
    // Copies of one claim, as from a double click or a retry, are decided once.
    let mut seen = HashSet::new();
    let distinct: Vec<Claim> =
        claims.iter().filter(|claim| seen.insert(**claim)).copied().collect();

    // Claims that seem late go straight to the lock, because "closed" and "expired" may be answered
    // only there.
    let (claimable, now) = (S::find(&cx, id).await?, cx.infra.now());
    let is_open = claimable.phase(now) == Phase::Open;
    let in_time: Vec<Claim> =
        distinct.iter().filter(|claim| is_open && !claim.ticket.is_expired(now)).copied().collect();
    let screening = Screening::of(&cx, &claimable, id, &in_time).await;

    // Try to answer the likely losers without the lock, then decide all that is left under it.
    let (verdicts, invalidation) =
        (HashMap::with_capacity(distinct.len()), Invalidation::default());
    let mut batch = Batch { cx, claimable, verdicts, seen: None, invalidation };
    if screening.forecast == Forecast::SoldOut && !in_time.is_empty() {
        let losers = batch.claimable.find_sold_out(&batch.cx, &in_time).await?;
        batch.verdicts.extend(losers.into_iter().map(|it| (it, Verdict::Refused(Code::SoldOut))));
    }
    batch.decide_without_lock(&batch.undecided(&screening.likely_losers)).await?;
    if !batch.decide_by_fast_path(&batch.undecided(&distinct)).await? {
        // The drop may be locked for long, and nothing has yet looked for the losers among these.
        if screening.forecast == Forecast::MostWillWin && distinct.len() <= MAX_CLAIMS_TO_SHARE {
            batch.decide_without_lock(&in_time).await?;
        }
        batch.decide_in_own_transaction(&batch.undecided(&distinct)).await?;
    }

    if let Some(seen) = batch.seen.as_ref().filter(|_| !in_time.is_empty()) {
        let won = |claim: &Claim| matches!(batch.verdicts.get(claim), Some(Verdict::Won(_)));
        screening.learn(&batch.cx, in_time.iter().map(won).collect(), seen).await;
    }
    let after = batch.invalidation.clone();
    Ok(Answers { items: batch.answer(&claims).await?, after })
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

    /// Decides the claims under the lock in the cheapest way, and returns false if there is none.
    async fn decide_by_fast_path(&mut self, claims: &[Claim]) -> Result<bool> {
        if claims.is_empty() {
            return Ok(true);
        }
        let decisions = self.claimable.try_fast_path(&self.cx, claims).await?;
        Ok(decisions.map(|decisions| self.record(claims, decisions)).is_some())
    }

    async fn decide_in_own_transaction(&mut self, claims: &[Claim]) -> Result<()> {
        if !claims.is_empty() {
            let decisions = decide::in_own_transaction(&self.cx, &self.claimable, claims).await?;
            self.record(claims, decisions);
        }
        Ok(())
    }

    fn undecided(&self, claims: &[Claim]) -> Vec<Claim> {
        claims.iter().filter(|claim| !self.verdicts.contains_key(claim)).copied().collect()
    }

    fn record(&mut self, claims: &[Claim], decisions: Decisions<Prize<S>>) {
        let Decisions { verdicts, availability, invalidation } = decisions;
        let wins = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Won(_))).count();
        metrics::counter!("dibs_wins_total").increment(wins as u64);
        self.verdicts.extend(claims.iter().copied().zip(verdicts));
        self.invalidation = invalidation;
        self.record_availability(availability);
    }

    fn record_availability(&mut self, mut availability: Availability) {
        for (account, left) in self.seen.take().into_iter().flat_map(|seen| seen.allowances) {
            availability.allowances.entry(account).or_insert(left);
        }
        self.seen = Some(availability);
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
