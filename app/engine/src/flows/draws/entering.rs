//! Entries, committed in groups under the claimable's lock, so that each falls wholly before the
//! closing or is refused.

use std::collections::HashMap;

use dibs_domain::{
    draw::{Allocation, MAX_ENTRIES},
    id::{AccountId, ClaimableId, EntryId, StockId},
    locale::Locale,
    refusal::{Code, Reason},
};

use crate::{
    Engine, Result,
    flows::{
        claims::{
            self, ClaimableDrop, Win,
            claimable::{Claimable, Open},
            ticket::Ticket,
        },
        orders::{self, ClaimableOffer},
    },
    owners::draws::{
        self, State,
        entries::{self, Entry},
    },
};

pub type Applicant = (Ticket, Locale);

pub async fn is_draw(engine: &Engine, claimable: ClaimableId) -> Result<bool> {
    let allocation = match claimable {
        ClaimableId::Drop(id) => ClaimableDrop::find(engine, id.into()).await?.allocation(),
        ClaimableId::Offer(id) => ClaimableOffer::find(engine, id.into()).await?.allocation(),
    };
    Ok(allocation == Allocation::Draw)
}

/// Succeeds only after the commit. An account that has entered gets its entry again, at any time.
pub async fn enter(
    engine: &Engine,
    account: AccountId,
    claimable: ClaimableId,
    sealed: &str,
    language: Locale,
) -> Result<Win<EntryId>> {
    let who = (account, claimable.into());
    match claimable {
        ClaimableId::Drop(_) => submit::<ClaimableDrop>(engine, who, sealed, language).await,
        ClaimableId::Offer(_) => submit::<ClaimableOffer>(engine, who, sealed, language)
            .await
            .map_err(orders::about_goods),
    }
}

async fn submit<S: Claimable>(
    engine: &Engine,
    who: (AccountId, StockId),
    sealed: &str,
    language: Locale,
) -> Result<Win<EntryId>> {
    let ticket = claims::open_ticket::<S>(engine, who, sealed, Allocation::Draw).await?;
    engine.draws.queues.submit(engine.for_batches(), who.1, (ticket, language), run::<S>).await
}

async fn run<S: Claimable>(
    engine: Engine,
    id: StockId,
    batch: Vec<Applicant>,
) -> Result<Vec<Result<Win<EntryId>>>> {
    let (claimable, ids) = (S::find(&engine, id).await?, engine.ids.take(batch.len()).await?);
    let _turn = claimable.turn(&engine).await?;
    let mut tx = engine.db.begin().await?;
    let (open, _) = claimable.lock(&mut tx, &[]).await?;
    let (mut draw, mut new) = (draws::get(&mut tx, id).await?, Vec::new());
    let accounts = Vec::from_iter(batch.iter().map(|(ticket, _)| ticket.account));
    let known = entries::of_accounts(&mut tx, id, &accounts).await?;
    let mut known: HashMap<_, _> = known.into_iter().map(|it| (it.account, it.id)).collect();
    let window = if draw.state == State::Open { open.phase().admits() } else { Err(Code::Closed) };

    let decide = |((ticket, language), id): (Applicant, u64)| {
        if let Some(first) = known.get(&ticket.account) {
            return Ok(Win { prize: *first, is_repeat: true });
        }
        window?;
        if ticket.is_expired(open.now()) {
            return Err(Code::BadTicket.into());
        }
        if draw.entries >= MAX_ENTRIES {
            return Err(Code::Conflict.because(Reason::DrawFull).into());
        }
        draw.entries += 1;
        known.insert(ticket.account, EntryId(id));
        new.push(Entry { id: EntryId(id), account: ticket.account, language });
        Ok(Win { prize: EntryId(id), is_repeat: false })
    };
    let answers = batch.into_iter().zip(ids).map(decide).collect();
    entries::insert(&mut tx, id, &new);
    draws::save(&mut tx, &draw);
    tx.commit().await?;
    engine.draws.shown.forget(&id);
    Ok(answers)
}
