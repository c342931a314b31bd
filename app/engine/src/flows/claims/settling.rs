//! Decides claims under their claimable's lock, each winning or losing alone.

use dibs_domain::refusal::Code;

use super::claimable::{Books, Claim, Claimable, Open, Prize};
use crate::{Engine, Result};

pub enum Verdict<P> {
    Won(P),
    WonBefore(u64),
    Refused(Code),
}

pub struct Settled<P> {
    /// Claim for claim.
    pub verdicts: Vec<Verdict<P>>,
    /// With the wins taken off.
    pub books: Books,
}

/// In a transaction of their own.
pub async fn alone<S: Claimable>(
    engine: &Engine,
    claimable: &S,
    claims: &[Claim],
) -> Result<Settled<Prize<S>>> {
    let ids = engine.ids.take(claims.len()).await?;
    let _turn = claimable.turn(engine).await?;
    let mut tx = engine.db.begin().await?;
    let (mut open, books) = claimable.lock(&mut tx, claims).await?;
    let settled = decide(&mut open, books, claims, ids);
    open.write(&mut tx).await?;
    tx.commit().await.map(|()| settled)
}

/// It takes one of `ids` for each claim.
pub fn decide<O: Open>(
    open: &mut O,
    mut books: Books,
    claims: &[Claim],
    ids: impl IntoIterator<Item = u64>,
) -> Settled<O::Prize> {
    let (window, now) = (open.phase().admits(), open.now());
    // A used ticket comes first: its winner must hear of the win whatever happened since.
    let verdict =
        |(claim, id): (&Claim, u64)| match (books.used_tickets.get(&claim.ticket.id), window) {
            (Some(prize), _) => Verdict::WonBefore(*prize),
            (None, Err(code)) => Verdict::Refused(code),
            (None, Ok(())) if claim.ticket.is_expired(now) => Verdict::Refused(Code::BadTicket),
            (None, Ok(())) => books
                .allow(claim)
                .and_then(|()| open.grant(id, claim))
                .inspect(|_| books.take(claim, id))
                .map_or_else(Verdict::Refused, Verdict::Won),
        };
    Settled { verdicts: claims.iter().zip(ids).map(verdict).collect(), books }
}
