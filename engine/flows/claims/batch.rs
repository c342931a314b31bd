//! One batch of claims on one drop, from the gate to the answers.
//!
//! The gate only sorts. Every answer comes from MySQL: a refusal from an unlocked read that proves
//! it, and everything else from one transaction under the stock row's lock.

use std::collections::{HashMap, HashSet};

use anyhow::anyhow;
use dibs_domain::{
    claim,
    coupon::Coupon,
    holder::Holder,
    id::{AccountId, CouponId, TemplateId},
    refusal::Code,
    template::Phase,
};

use super::{Win, ticket::Ticket};
use crate::{
    Engine, Result,
    flows::{
        drops,
        issuing::{Issuing, Ledger},
    },
    owners::{
        coupons::{self, Source, TicketId},
        stock::{self, gate},
    },
};

enum Verdict {
    Won(Coupon),
    WonBefore(CouponId),
    Refused(Code),
}

struct Batch {
    engine: Engine,
    drop: TemplateId,
    verdicts: HashMap<TicketId, Verdict>,
    /// The latest that MySQL showed, for the gate.
    remaining: u32,
    counts: HashMap<Holder, u32>,
}

pub async fn run(engine: Engine, drop: TemplateId, claims: Vec<Ticket>) -> Result<Vec<Result<Win>>> {
    let mut seen = HashSet::new();
    let distinct: Vec<Ticket> = claims.iter().filter(|ticket| seen.insert(ticket.id)).copied().collect();

    // Only the lock can say "closed" or "expired", so claims that seem late go straight to it.
    let (cached, now) = (drops::published(&engine, drop).await?, engine.now());
    let is_open = cached.template.phase(now) == Phase::Open;
    let timely: Vec<Ticket> = distinct.iter().filter(|t| is_open && !t.is_expired(now)).copied().collect();
    let sorting = match timely.is_empty() {
        true => None,
        false => gate::admit(&engine, drop, cached.template.spec.per_person, &holders(&timely)).await,
    };

    let mut batch = Batch { engine, drop, verdicts: HashMap::new(), remaining: 0, counts: HashMap::new() };
    let is_admitted = |index: usize| sorting.as_ref().is_some_and(|s| s.admitted.get(index) == Some(&true));
    let aside: Vec<Ticket> = (0..timely.len()).filter(|i| !is_admitted(*i)).map(|i| timely[i]).collect();
    batch.settle_by_reading(&aside).await?;
    let open: Vec<Ticket> = distinct.into_iter().filter(|t| !batch.verdicts.contains_key(&t.id)).collect();
    batch.settle_under_lock(&open).await?;

    let won = |ticket: &Ticket| matches!(batch.verdicts.get(&ticket.id), Some(Verdict::Won(_)));
    let truth = gate::Sorting { admitted: timely.iter().map(won).collect(), remaining: batch.remaining };
    if !timely.is_empty() && sorting != Some(truth) {
        let counts: Vec<(&Holder, u32)> = batch.counts.iter().map(|(holder, n)| (holder, *n)).collect();
        gate::overwrite(&batch.engine, drop, batch.remaining, &counts).await;
    }
    batch.answer(&claims).await
}

fn holders(tickets: &[Ticket]) -> Vec<Holder> {
    tickets.iter().map(|ticket| Holder::Account(ticket.account)).collect()
}

fn ids(tickets: &[Ticket]) -> Vec<TicketId> {
    tickets.iter().map(|ticket| ticket.id).collect()
}

impl Batch {
    /// Settles the claims whose answer one unlocked read proves.
    async fn settle_by_reading(&mut self, tickets: &[Ticket]) -> Result<()> {
        if tickets.is_empty() {
            return Ok(());
        }
        let (holders, mut conn) = (holders(tickets), self.engine.db.conn().await?);
        let ledger = Ledger::read(&mut conn, self.drop, &holders, &ids(tickets)).await?;
        for (ticket, holder) in tickets.iter().zip(&holders) {
            let allowed = claim::allows(ledger.stock, ledger.standing(holder), ledger.per_person);
            let verdict = match (ledger.used_tickets.get(&ticket.id), allowed) {
                (Some(coupon), _) => Verdict::WonBefore(*coupon),
                (None, Err(code)) => Verdict::Refused(code),
                (None, Ok(())) => continue,
            };
            self.verdicts.insert(ticket.id, verdict);
        }
        self.note(ledger);
        Ok(())
    }

    /// Settles the rest, each winning or losing alone, in one transaction.
    async fn settle_under_lock(&mut self, tickets: &[Ticket]) -> Result<()> {
        if tickets.is_empty() {
            return Ok(());
        }
        let (holders, coupon_ids) = (holders(tickets), self.engine.ids.take(tickets.len()).await?);
        let mut tx = self.engine.db.begin().await?;
        let mut issuing = Issuing::lock(&mut tx, self.drop, &holders, &ids(tickets)).await?;
        let window = issuing.template.phase(issuing.now).admits();
        for ((ticket, holder), id) in tickets.iter().zip(&holders).zip(coupon_ids) {
            // A used ticket comes first: its winner must hear of the win whatever happened since.
            let verdict = match (issuing.ledger.used_tickets.get(&ticket.id), window) {
                (Some(coupon), _) => Verdict::WonBefore(*coupon),
                (None, Err(code)) => Verdict::Refused(code),
                (None, Ok(())) if ticket.is_expired(issuing.now) => Verdict::Refused(Code::BadTicket),
                (None, Ok(())) => issuing
                    .issue(CouponId(id), holder, Source::Drop(ticket.id))
                    .map_or_else(Verdict::Refused, Verdict::Won),
            };
            self.verdicts.insert(ticket.id, verdict);
        }
        let ledger = issuing.write(&mut tx).await?;
        tx.commit().await?;
        stock::forget(&self.engine, self.drop);
        self.note(ledger);
        Ok(())
    }

    fn note(&mut self, ledger: Ledger) {
        self.remaining = ledger.stock.remaining();
        self.counts.extend(ledger.standings.into_iter().map(|(holder, standing)| (holder, standing.held)));
    }

    async fn answer(self, claims: &[Ticket]) -> Result<Vec<Result<Win>>> {
        // Repeats count too: the node that made the first win may have died before this step.
        let has_won = |t: &&Ticket| !matches!(self.verdicts.get(&t.id), Some(Verdict::Refused(_)));
        let winners: Vec<AccountId> = claims.iter().filter(has_won).map(|t| t.account).collect();
        coupons::wallet::forget(&self.engine, &winners).await;

        let earlier = self.earlier_wins().await;
        let mut answered = HashSet::new();
        let answer = |ticket: &Ticket| match self.verdicts.get(&ticket.id) {
            Some(Verdict::Won(coupon)) => {
                Ok(Win { coupon: coupon.clone(), is_repeat: !answered.insert(ticket.id) })
            }
            Some(Verdict::WonBefore(id)) => match earlier.as_ref().map_err(Clone::clone)?.get(id) {
                Some(coupon) => Ok(Win { coupon: coupon.clone(), is_repeat: true }),
                None => Err(anyhow!("coupon {id} has vanished").into()),
            },
            Some(Verdict::Refused(code)) => Err((*code).into()),
            None => Err(anyhow!("a claim was left unsettled").into()),
        };
        Ok(claims.iter().map(answer).collect())
    }

    async fn earlier_wins(&self) -> Result<HashMap<CouponId, Coupon>> {
        let id = |verdict: &Verdict| if let Verdict::WonBefore(id) = verdict { Some(*id) } else { None };
        let ids: Vec<CouponId> = self.verdicts.values().filter_map(id).collect();
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let found = coupons::by_ids(&mut *self.engine.db.conn().await?, &ids).await?;
        Ok(found.into_iter().map(|coupon| (coupon.id, coupon)).collect())
    }
}
