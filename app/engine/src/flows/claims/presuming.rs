//! Claims on drops of one each, without looking up what their shoppers hold. The gate lets hardly
//! anyone through who has had a coupon, and if it does, the coupons' unique key says so: a holder's
//! first always has the ordinal 1. Then nothing is written, and the claims go the long way.

use std::collections::HashMap;

use dibs_domain::{coupon::Coupon, id::TemplateId};

use super::{
    claimable::{Claim, Open},
    coupons::{Asking, books},
    settling::{self, Settled},
};
use crate::{
    Engine, Result,
    flows::issuing::{Issuing, Ledger, Origin, writing},
    mechanisms::db::Tx,
};

pub type Batches<'a> = HashMap<TemplateId, &'a [Claim]>;
pub type Outcomes = HashMap<TemplateId, Settled<Coupon>>;

/// In a transaction of their own.
pub async fn alone(
    engine: &Engine,
    id: TemplateId,
    claims: &[Claim],
) -> Result<Option<Settled<Coupon>>> {
    let ids = engine.ids.take(claims.len()).await?;
    let mut tx = engine.db.begin().await?;
    let locked = vec![Issuing::lock(&mut tx, id, &[], Origin::Shop).await?];
    Ok(settle(tx, locked, &Batches::from([(id, claims)]), ids).await?.remove(&id))
}

/// For drops that were locked with nobody looked up. It settles all of them or none.
pub async fn settle(
    mut tx: Tx,
    mut locked: Vec<Issuing>,
    batches: &Batches<'_>,
    ids: impl IntoIterator<Item = u64>,
) -> Result<Outcomes> {
    // Announcing sends the insert ahead of the commit, where a duplicate would be an error.
    let is_quiet = !locked.iter().any(Issuing::has_webhooks);
    let mut doubtful = Vec::new();
    for issuing in &mut locked {
        let (id, claims) = (issuing.template.id, batches[&issuing.template.id]);
        let asking = Asking::of(id, claims);
        if !(is_quiet && would_all_win(issuing, claims) && issuing.presume_new(&asking.holders)) {
            doubtful.push(asking);
        }
    }
    if !doubtful.is_empty() {
        let asks = Vec::from_iter(doubtful.iter().map(Asking::ask));
        let mut ledgers = Ledger::read(&mut tx, &asks).await?;
        locked.iter_mut().for_each(|issuing| issuing.adopt(&mut ledgers));
    }

    let (mut ids, mut outcomes) = (ids.into_iter(), Outcomes::new());
    for issuing in &mut locked {
        let (id, books) = (issuing.template.id, books(&issuing.ledger));
        outcomes.insert(id, settling::decide(issuing, books, batches[&id], &mut ids));
    }
    writing::all(&mut tx, &locked).await?;
    Ok(if tx.commit_unless_duplicate().await? { outcomes } else { Outcomes::new() })
}

/// Only an insert tests what was presumed, and someone who is refused may be an earlier winner.
fn would_all_win(issuing: &Issuing, claims: &[Claim]) -> bool {
    issuing.phase().admits().is_ok()
        && issuing.ledger.stock.remaining() as usize >= claims.len()
        && claims.iter().all(|claim| !claim.ticket.is_expired(issuing.now))
}
