//! Gives a ranked draw's prizes to its entrants in order of rank, a batch at a time.

use std::collections::HashMap;

use anyhow::Context;
use dibs_domain::{
    id::{ClaimableId, EntryId, StockId},
    refusal::Code,
    shop,
};
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    jobs::{self, Next},
};

use super::{
    context::DrawsContext,
    events,
    jobs::MailAward,
    mail::{self, mailing_of},
    store::{
        entries::{self, Award, Entry},
        exclusions, ranks,
    },
};
use crate::{
    claims::{Claim, Claimable, LockedClaimable, Ticket, eligibility},
    draw_state::{self, Draw, State, TellEntrants},
    identity::accounts,
    stock,
};

/// A batch holds this many entries more than there are prizes, or each entrant who is passed over
/// would cost a transaction.
const SPARE_ENTRIES: u32 = 100;

/// Gives a batch of the free prizes to those next in line. `seen` is the draw as it was read
/// without a lock. Returns `None` if the caller should read the draw again and go on.
pub(super) async fn award<S: Claimable>(
    cx: &DrawsContext,
    claimable: &S,
    id: ClaimableId,
    seen: Draw,
) -> Result<Option<Next>> {
    let line = next_in_line(cx, &seen).await?;
    if line.is_empty() && seen.state == State::Drawn {
        return Ok(Some(Next::Done));
    }
    let claims = Vec::from_iter(line.iter().map(|entry| claim(seen.id, entry)));
    let (prizes, mut tx) = (cx.infra.ids.take(line.len()).await?, cx.infra.db.begin().await?);
    let (mut locked, mut availability) = claimable.lock(&mut tx, &claims).await?;
    if locked.is_shop_suspended() {
        return Err(shop::suspended().into());
    }
    let (mut draw, mut awards) = (draw_state::lock(&mut tx, id).await?, Vec::new());
    if (draw.state, draw.served) != (seen.state, seen.served) || draw.is_swept {
        return Ok(None);
    }
    let entrants = Vec::from_iter(line.iter().map(|entry| entry.account));
    let (can_award, disabled) =
        (locked.can_award(), accounts::disabled_among(&mut tx, &entrants).await?);
    let ineligible = eligibility::ineligible_among(&mut tx, claimable.guards(), &entrants).await?;
    let ids = Vec::from_iter(line.iter().map(|entry| entry.id));
    let excluded = exclusions::among(&mut tx, &ids).await?;
    for ((entry, claim), prize) in line.iter().zip(&claims).zip(prizes).filter(|_| can_award) {
        let award = match entry.account {
            // Nobody is passed over before their turn, since they may qualify again by then.
            _ if availability.remaining == 0 => break,
            _ if excluded.contains(&entry.id) => Award::Ineligible,
            account if disabled.contains(&account) => Award::AtLimit,
            account if ineligible.contains(&account) => Award::Ineligible,
            _ => match claim.check(&availability).and_then(|()| locked.grant(prize, claim)) {
                Ok(_) => {
                    claim.record_win(&mut availability, prize);
                    Award::Prize(prize)
                }
                Err(Code::SoldOut) => break,
                Err(_) => Award::AtLimit,
            },
        };
        awards.push((entry.id, award));
    }
    locked.write(&mut tx).await?;
    entries::add_awards(&mut tx, &draw, &awards);
    draw.served += awards.len() as u32;
    // Until every prize has gone or nobody is left, somebody's place in line could still move.
    if draw.state == State::Ranked
        && (awards.is_empty() || availability.remaining.min(draw.waiting()) == 0)
    {
        draw.state = State::Drawn;
        events::announce_end(&mut tx, (claimable.shop(), claimable.campaign()), &draw).await?;
        let lane = claimable.shop().0;
        jobs::enqueue_in_lane(&mut tx, lane, &[TellEntrants { claimable: id }], None).await?;
    }
    draw_state::save(&mut tx, &draw);
    // The awards went to the first in line, one each. Those who are excluded are told with the
    // other entrants, since their turn may never come.
    let served = line.iter().take(awards.len()).filter(|entry| !excluded.contains(&entry.id));
    let told =
        Vec::from_iter(served.map(|it| (it.account, MailAward { claimable: id, entry: it.id })));
    mail::queue(cx, &mut tx, mailing_of(claimable), told).await?;
    tx.commit().await?;

    Ok(awards.is_empty().then_some(Next::Done))
}

/// Returns the next entries by rank: one for each prize that an unlocked read shows to be free and
/// some to spare, up to a batch.
async fn next_in_line(cx: &DrawsContext, draw: &Draw) -> Result<Vec<Entry>> {
    let mut conn = cx.infra.db.conn().await?;
    let free = stock::many(&mut conn, vec![draw.id])
        .await?
        .values()
        .map(|stock| stock.remaining())
        .sum::<u32>();
    let count = if free == 0 { 0 } else { (free + SPARE_ENTRIES).min(MAX_BATCH as u32) };
    let ids = ranks::following(&mut conn, draw.id, draw.served, count).await?;
    let found = entries::by_ids(&mut conn, draw.id, &ids).await?;
    let found: HashMap<EntryId, Entry> = found.into_iter().map(|entry| (entry.id, entry)).collect();
    ids.iter().map(|id| Ok(*found.get(id).context("a ranked entry has vanished")?)).collect()
}

/// Makes the claim for an entry's prize. Its ticket id is made of the draw's and the entry's ids,
/// so that the unique key on tickets is the last guard against a second prize.
fn claim(draw: StockId, entry: &Entry) -> Claim {
    let id = (u128::from(draw.0) << 64 | u128::from(entry.id.0)).to_be_bytes();
    Claim { ticket: Ticket { account: entry.account, id }, quantity: 1 }
}
