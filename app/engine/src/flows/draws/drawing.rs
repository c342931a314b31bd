//! Takes a draw from its closing to its prizes. Each step is one transaction that first checks that
//! nobody else has taken it, so after a crash any node goes on to the same result.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, anyhow};
use dibs_domain::{
    draw::Outcome,
    id::{Campaign, ClaimableId, EntryId, StockId},
    refusal::Code,
    template::Phase,
};

use crate::{
    Engine, Error, Result,
    flows::{
        claims::{
            ClaimableDrop,
            claimable::{Claim, Claimable, Open},
            ticket::Ticket,
        },
        jobs::{self, Job},
        orders::ClaimableOffer,
        sales,
    },
    mechanisms::{batcher::MAX_BATCH, jobs::Next},
    owners::{
        self, accounts,
        draws::{
            self, Draw, State,
            entries::{self, Entry},
            ranks,
        },
        shops, stock,
    },
};

const IDS_A_QUERY: u32 = 20_000;
const LONGEST_SLEEP: Duration = Duration::from_secs(60 * 60);

pub async fn run(engine: &Engine, of: Campaign) -> Result<Next> {
    let sale = match of {
        Campaign::Drop(id) => return advance::<ClaimableDrop>(engine, ClaimableId::Drop(id)).await,
        Campaign::Sale(id) => owners::sales::published(engine, id).await?,
    };
    // In order, since a limit across the sale makes one offer's winners matter to the next.
    for offer in &sale.sale.offers {
        if let wait @ Next::Again(_) =
            advance::<ClaimableOffer>(engine, ClaimableId::Offer(offer.id)).await?
        {
            return Ok(wait);
        }
    }
    sales::end_if_drawn(engine, sale.sale.id).await.map(|()| Next::Done)
}

async fn advance<S: Claimable>(engine: &Engine, id: ClaimableId) -> Result<Next> {
    let claimable = S::find(engine, id.into()).await?;
    shops::active(engine, claimable.shop()).await?;
    loop {
        let draw = draws::get(&mut *engine.db.conn().await?, id).await?;
        let stop = match draw.state {
            State::Cancelled => Some(Next::Done),
            State::Open => freeze(engine, &claimable, id).await?.map(Next::Again),
            State::Frozen => rank(engine, &claimable, draw).await.map(|()| None)?,
            State::Ranked | State::Drawn => Box::pin(award(engine, &claimable, id, draw)).await?,
        };
        engine.draws.shown.forget(&draw.id);
        if let Some(next) = stop {
            return Ok(next);
        }
    }
}

/// Returns the time to its closing, if that is still to come.
async fn freeze<S: Claimable>(
    engine: &Engine,
    claimable: &S,
    id: ClaimableId,
) -> Result<Option<Duration>> {
    let mut tx = engine.db.begin().await?;
    let (open, books) = claimable.lock(&mut tx, &[]).await?;
    if open.phase() != Phase::Closed {
        let closing = open.closes_at().context("a draw has no closing time")?;
        return Ok(Some(closing.duration_since(open.now()).unsigned_abs().min(LONGEST_SLEEP)));
    }
    let draw = draws::get(&mut tx, id).await?;
    if draw.state == State::Open && open.can_award() {
        let winners = books.remaining.min(draw.entries);
        draws::save(&mut tx, &Draw { state: State::Frozen, winners, ..draw });
    } else if draw.state == State::Open {
        // No worker came until its coupons would have expired.
        draws::save(&mut tx, &Draw { state: State::Cancelled, ..draw });
        jobs::enqueue(&mut tx, &[Job::TellEntrants { claimable: id }], None).await?;
    }
    tx.commit().await.map(|()| None)
}

async fn rank<S: Claimable>(engine: &Engine, claimable: &S, draw: Draw) -> Result<()> {
    let mut ids: Vec<EntryId> = Vec::with_capacity(draw.entries as usize);
    while ids.len() < draw.entries as usize {
        let after = ids.last().copied().unwrap_or(EntryId(0));
        let more = entries::ids(&mut *engine.db.conn().await?, draw.id, after, IDS_A_QUERY).await?;
        if more.is_empty() {
            return Err(anyhow!("the draw {} has lost entries", draw.id).into());
        }
        ids.extend(more);
    }
    let compute = move || {
        let outcome = Outcome::new(draw.seed, &ids);
        (outcome, outcome.rank(ids))
    };
    let (outcome, ranked) = tokio::task::spawn_blocking(compute).await.map_err(Error::failed)?;
    ranks::insert(&mut *engine.db.conn().await?, draw.id, &outcome, &ranked).await?;

    let mut tx = engine.db.begin().await?;
    claimable.lock(&mut tx, &[]).await?;
    if draws::get(&mut tx, draw.id).await?.state == State::Frozen {
        let entries_hash = Some(outcome.entries_hash);
        draws::save(&mut tx, &Draw { state: State::Ranked, entries_hash, ..draw });
    }
    tx.commit().await
}

/// Gives a batch of the free prizes to those next in line.
async fn award<S: Claimable>(
    engine: &Engine,
    claimable: &S,
    id: ClaimableId,
    seen: Draw,
) -> Result<Option<Next>> {
    let line = next_in_line(engine, &seen).await?;
    if line.is_empty() && seen.state == State::Drawn {
        return Ok(Some(Next::Done));
    }
    let claims = Vec::from_iter(line.iter().map(|entry| claim(seen.id, entry)));
    let (prizes, mut tx) = (engine.ids.take(line.len()).await?, engine.db.begin().await?);
    let (mut open, mut books) = claimable.lock(&mut tx, &claims).await?;
    let (mut draw, mut awards) = (draws::get(&mut tx, id).await?, Vec::new());
    if (draw.state, draw.served) != (seen.state, seen.served) {
        return Ok(None);
    }
    let entrants = Vec::from_iter(line.iter().map(|entry| entry.account));
    let (can_award, gone) = (open.can_award(), accounts::disabled_among(&mut tx, &entrants).await?);
    for ((entry, claim), prize) in line.iter().zip(&claims).zip(prizes).filter(|_| can_award) {
        let is_there = if gone.contains(&entry.account) { Err(Code::Forbidden) } else { Ok(()) };
        let granted = is_there.and(books.allow(claim)).and_then(|()| open.grant(prize, claim));
        match granted.map(|_| books.take(claim, prize)) {
            Err(Code::SoldOut) => break,
            granted => awards.push((entry.id, granted.is_ok().then_some(prize))),
        }
    }
    open.write(&mut tx).await?;
    entries::add_awards(&mut tx, draw.id, &awards);
    draw.served += awards.len() as u32;
    // Until every prize has gone or nobody is left, somebody's place in line could still move.
    if draw.state == State::Ranked
        && (awards.is_empty() || books.remaining.min(draw.waiting()) == 0)
    {
        draw.state = State::Drawn;
        jobs::enqueue(&mut tx, &[Job::TellEntrants { claimable: id }], None).await?;
    }
    draws::save(&mut tx, &draw);
    let mails = Vec::from_iter(
        awards.iter().map(|(entry, _)| Job::MailAward { claimable: id, entry: *entry }),
    );
    jobs::enqueue(&mut tx, &mails, None).await?;
    tx.commit().await?;
    stock::forget(engine, id);
    claimable.forget(engine, &entrants).await;
    Ok(awards.is_empty().then_some(Next::Done))
}

/// As many as there seem to be prizes for, in the order of their ranks.
async fn next_in_line(engine: &Engine, draw: &Draw) -> Result<Vec<Entry>> {
    let mut conn = engine.db.conn().await?;
    let free =
        stock::many(&mut conn, vec![draw.id]).await?.values().map(|it| it.remaining()).sum::<u32>();
    let ids = ranks::following(&mut conn, draw.id, draw.served, free.min(MAX_BATCH as u32)).await?;
    let found = entries::by_ids(&mut conn, draw.id, &ids).await?;
    let found: HashMap<EntryId, Entry> = found.into_iter().map(|it| (it.id, it)).collect();
    ids.iter().map(|id| Ok(*found.get(id).context("a ranked entry has vanished")?)).collect()
}

/// With a ticket made of the entry, so that the unique key on tickets is the last guard against a
/// second prize.
fn claim(draw: StockId, entry: &Entry) -> Claim {
    let id = (u128::from(draw.0) << 64 | u128::from(entry.id.0)).to_be_bytes();
    Claim { ticket: Ticket { account: entry.account, id }, quantity: 1 }
}
