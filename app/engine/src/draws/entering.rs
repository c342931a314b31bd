//! Takes entries. They are committed in groups under the claimable's lock, so that each falls
//! wholly before the closing or is refused.

use std::collections::{HashMap, HashSet};

use dibs_domain::{
    account::Shopper,
    draw::{Allocation, MAX_ENTRIES},
    id::{AccountId, ClaimableId, EntryId, StockId},
    locale::Locale,
    refusal::{Code, Reason},
    shop,
};
use dibs_infra::{Result, boxed};

use super::{
    context::DrawsContext,
    store::entries::{self, Entry},
    views::Applicant,
};
use crate::{
    claims::{self, Claimable, ClaimableDrop, ClaimableOffer, LockedClaimable, Win},
    draw_state::{self, State},
    identity::people::People,
};

/// Returns true if a drop or an offer is given out by a draw.
#[boxed]
pub async fn is_draw(cx: &DrawsContext, claimable: ClaimableId) -> Result<bool> {
    let allocation = match claimable {
        ClaimableId::Drop(id) => ClaimableDrop::find(&cx.claims, id.into()).await?.allocation(),
        ClaimableId::Offer(id) => ClaimableOffer::find(&cx.claims, id.into()).await?.allocation(),
    };
    Ok(allocation == Allocation::Draw)
}

/// Enters an account in a draw, and succeeds only after the commit. `sealed` is the shopper's
/// encrypted ticket. An account that has already entered gets the same entry back, at any time. One
/// whose mailbox or number has entered under another account is refused.
#[boxed]
pub async fn enter(
    cx: &DrawsContext,
    shopper: Shopper,
    claimable: ClaimableId,
    sealed: &str,
    language: Locale,
) -> Result<Win<EntryId>> {
    let who = (shopper.account, claimable.into());
    match claimable {
        ClaimableId::Drop(_) => submit::<ClaimableDrop>(cx, who, sealed, language).await,
        ClaimableId::Offer(_) => submit::<ClaimableOffer>(cx, who, sealed, language)
            .await
            .map_err(claims::with_sale_wording),
    }
}

/// Checks the ticket, then queues the entry and waits for its batch.
async fn submit<S: Claimable>(
    cx: &DrawsContext,
    who: (AccountId, StockId),
    sealed: &str,
    language: Locale,
) -> Result<Win<EntryId>> {
    let ticket = claims::open_ticket::<S>(&cx.claims, who, sealed, Allocation::Draw).await?;
    cx.state.entries.submit(cx.for_batches(), who.1, (ticket, language), run::<S>).await
}

/// Decides one batch of entries in one transaction, and returns an answer for each, in order.
async fn run<S: Claimable>(
    cx: DrawsContext,
    id: StockId,
    batch: Vec<Applicant>,
) -> Result<Vec<Result<Win<EntryId>>>> {
    let (claimable, ids) = (S::find(&cx.claims, id).await?, cx.infra.ids.take(batch.len()).await?);
    let _local_lock = claimable.lock_mutex(&cx.claims).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (locked, _) = claimable.lock(&mut tx, &[]).await?;
    let (mut draw, mut new) = (draw_state::lock(&mut tx, id).await?, Vec::new());
    let accounts = Vec::from_iter(batch.iter().map(|(ticket, _)| ticket.account));
    let (mut found, linked) = entries::of_applicants(&mut tx, id, &accounts).await?;
    let mut people = People::default();
    if !linked.is_empty() {
        people = People::of_shoppers(&mut tx, claimable.shop(), &linked).await?;
        found.extend(entries::of_accounts(&mut tx, id, &people.accounts()).await?);
    }
    let mut known: HashMap<_, _> = found.iter().map(|entry| (entry.account, entry.id)).collect();
    let mut entered: HashSet<AccountId> =
        found.iter().flat_map(|entry| people.accounts_limited_by(entry.account)).collect();
    let window =
        if draw.state == State::Open { locked.phase().require_open() } else { Err(Code::Closed) };

    let decide = |((ticket, language), id): (Applicant, u64)| {
        if let Some(first) = known.get(&ticket.account) {
            return Ok(Win { prize: *first, is_repeat: true });
        }
        if locked.is_shop_suspended() {
            return Err(shop::suspended().into());
        }
        window?;
        if ticket.is_expired(locked.now()) {
            return Err(Code::BadTicket.into());
        }
        if entered.contains(&ticket.account) {
            return Err(Code::LimitReached.because(Reason::MailboxEntered).into());
        }
        if draw.entries >= MAX_ENTRIES {
            return Err(Code::Conflict.because(Reason::DrawFull).into());
        }
        draw.entries += 1;
        known.insert(ticket.account, EntryId(id));
        entered.extend(people.accounts_limited_by(ticket.account));
        new.push(Entry { id: EntryId(id), account: ticket.account, language });
        Ok(Win { prize: EntryId(id), is_repeat: false })
    };
    let answers = batch.into_iter().zip(ids).map(decide).collect();
    entries::insert(&mut tx, &draw, &new);
    draw_state::save(&mut tx, &draw);
    tx.commit().await?;
    Ok(answers)
}
