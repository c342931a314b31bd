//! Decides claims on locked drops, where possible without looking up what the shoppers hold.
//!
//! In a rush, hardly anyone has had one of the drop's coupons before. If someone has, the insert
//! breaks the coupons' unique key, because a holder's first coupon always has the ordinal 1. Nothing
//! is then written, and these claims and those of the next seconds are decided with the look-up. That
//! key knows nothing of guests or shared mailboxes, so a batch with a linked account is always looked up.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    coupon::Coupon,
    id::{AccountId, TemplateId},
};
use dibs_infra::{Result, db::Tx};

use super::{
    claim::{Claim, Decisions},
    claimable::LockedClaimable,
    context::ClaimsContext,
    decide,
    locked_drop::{self, ClaimLookup},
};
use crate::coupons::issuing::{self, Holdings, Issuing, Wanted};

/// The claims to decide, by drop.
pub type Batches<'a> = HashMap<TemplateId, &'a [Claim]>;

/// The decisions that were committed, by drop.
pub type Outcomes = HashMap<TemplateId, Decisions<Coupon>>;

/// Decides one drop's claims in a transaction of its own. Returns `None`, with nothing written, if
/// the insert hit a duplicate.
pub async fn in_own_transaction(
    cx: &ClaimsContext,
    wanted: Wanted,
    claims: &[Claim],
) -> Result<Option<Decisions<Coupon>>> {
    let id = wanted.template;
    let accounts = Vec::from_iter(claims.iter().map(|claim| claim.ticket.account));
    let ids = cx.infra.ids.take(claims.len()).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (locked, linked) = Issuing::lock_for_accounts(&mut tx, wanted, &accounts).await?;
    let batches = Batches::from([(id, claims)]);
    let mut outcomes = decide_and_commit(cx, tx, (vec![locked], &linked), &batches, ids).await?;
    Ok(outcomes.remove(&id))
}

/// Decides the claims on the `locked` drops, and commits. No holders have been read for those drops
/// yet, so it reads them for each drop where skipping that is unsafe. `linked` was read under the
/// locks. Returns the decisions of all the drops, or of none if the insert hit a duplicate.
pub async fn decide_and_commit(
    cx: &ClaimsContext,
    mut tx: Tx,
    (mut locked, linked): (Vec<Issuing>, &HashSet<AccountId>),
    batches: &Batches<'_>,
    ids: impl IntoIterator<Item = u64>,
) -> Result<Outcomes> {
    let mut lookups = Vec::new();
    for issuing in &mut locked {
        let (id, claims) = (issuing.template.id, batches[&issuing.template.id]);
        let lookup = ClaimLookup::of(id, claims);
        if issuing.holdings.is_addressed {
            cx.state.forecasts.note_earlier_holders(id.into());
        }
        if claims.iter().any(|claim| linked.contains(&claim.ticket.account)) {
            let shop = issuing.template.shop;
            let holdings = Holdings::read_linked(&mut tx, shop, lookup.query(), linked).await?;
            issuing.set_holdings(holdings);
        } else if !(cx.state.forecasts.expects_only_newcomers(id.into())
            && would_all_win(issuing, claims)
            && issuing.assume_first_coupons(&lookup.holders))
        {
            lookups.push(lookup);
        }
    }
    if !lookups.is_empty() {
        let queries = Vec::from_iter(lookups.iter().map(ClaimLookup::query));
        let mut all_holdings = Holdings::read_unlinked(&mut tx, &queries).await?;
        for issuing in &mut locked {
            if let Some(holdings) = all_holdings.remove(&issuing.template.id) {
                issuing.set_holdings(holdings);
            }
        }
    }

    let (mut ids, mut outcomes) = (ids.into_iter(), Outcomes::new());
    for issuing in &mut locked {
        let id = issuing.template.id;
        let availability = locked_drop::availability_of(&issuing.holdings, &issuing.template);
        outcomes.insert(id, decide::in_memory(issuing, availability, batches[&id], &mut ids));
    }
    issuing::write_all(&mut tx, &locked)?;
    let Some(invalidation) = tx.commit_unless_duplicate().await? else {
        outcomes.into_keys().for_each(|id| cx.state.forecasts.note_earlier_holders(id.into()));
        return Ok(Outcomes::new());
    };
    outcomes.values_mut().for_each(|decisions| decisions.invalidation = invalidation.clone());
    Ok(outcomes)
}

/// True if every claim would win. Only then may the holder look-up be skipped: the unique key
/// catches a repeat on insert, but a refused claim inserts nothing, and may be an earlier winner's.
fn would_all_win(issuing: &Issuing, claims: &[Claim]) -> bool {
    issuing.phase().require_open().is_ok()
        && !issuing.is_shop_suspended
        && issuing.holdings.stock.remaining() as usize >= claims.len()
        && claims.iter().all(|claim| !claim.ticket.is_expired(issuing.now))
}
