//! Mail to a draw's entrants.

use std::time::Duration;

use dibs_domain::id::{ClaimableId, EntryId};

use super::reads::{self, Standing};
use crate::{
    Engine, Letter, Localizer, Result,
    flows::{
        claims::{ClaimableDrop, claimable::Claimable},
        jobs::{self, Job},
        mail,
        orders::ClaimableOffer,
    },
    mechanisms::{
        batcher::MAX_BATCH,
        jobs::{Next, has_due},
    },
    owners::draws::{self, Draw, entries},
};

/// Queues a batch of mails, then goes to the back of their queue, which so stays short.
pub async fn fan_out(engine: &Engine, id: ClaimableId) -> Result<Next> {
    // Winners have a time to pay, and all mail shares one rate.
    if has_due(&mut *engine.db.conn().await?, jobs::WINNERS_QUEUE).await? {
        return Ok(Next::Again(Duration::from_secs(1)));
    }
    match id {
        ClaimableId::Drop(_) => queue_batch::<ClaimableDrop>(engine, id).await,
        ClaimableId::Offer(_) => queue_batch::<ClaimableOffer>(engine, id).await,
    }
}

async fn queue_batch<S: Claimable>(engine: &Engine, id: ClaimableId) -> Result<Next> {
    let (claimable, mut tx) = (S::find(engine, id.into()).await?, engine.db.begin().await?);
    claimable.lock(&mut tx, &[]).await?;
    let draw = draws::get(&mut tx, id).await?;
    let ids = entries::ids(&mut tx, draw.id, draw.told_to, MAX_BATCH as u32).await?;
    let Some(&told_to) = ids.last() else { return Ok(Next::Done) };
    draws::save(&mut tx, &Draw { told_to, ..draw });
    let mails =
        Vec::from_iter(ids.into_iter().map(|entry| Job::MailEntrant { claimable: id, entry }));
    jobs::enqueue(&mut tx, &mails, None).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Those whose turn has come get the mail about their award, and no other after it.
pub async fn mail(
    engine: &Engine,
    localizer: &dyn Localizer,
    claimable: ClaimableId,
    id: EntryId,
    is_award: bool,
) -> Result<Next> {
    let found = entries::by_ids(&mut *engine.db.conn().await?, claimable.into(), &[id]).await?;
    let Some(entry) = found.first() else { return Ok(Next::Done) };
    let mine = reads::of_entry(engine, claimable, id).await?;
    let kind = match (&mine.standing, is_award) {
        (Standing::Coupon(_) | Standing::Order(_) | Standing::AtLimit | Standing::Lapsed, true) => {
            "award"
        }
        (Standing::Waiting { .. } | Standing::Cancelled, false) => "entry",
        _ => return Ok(Next::Done),
    };
    let prize = reads::prize(engine, claimable).await?;
    let letter = localizer.letter(entry.language, Letter::Draw { prize: &prize, mine: &mine });
    mail::from_shop(engine, format!("{kind}-{id}"), (&prize.shop, entry.account), letter).await
}
