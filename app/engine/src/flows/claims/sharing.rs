//! One transaction for the small batches of many drops, which would each pay for a commit. It waits
//! for no drop's lock: a batch that it leaves out goes alone, as all do if it presumed wrongly.

use dibs_domain::{coupon::Coupon, id::TemplateId};

use super::{
    claimable::Claim,
    presuming::{self, Batches},
    settling::Settled,
};
use crate::{
    Engine, Result,
    flows::issuing::Issuing,
    mechanisms::batcher::{Batcher, MAX_BATCH},
};

/// A larger batch is worth a commit of its own.
pub const MAX_CLAIMS: usize = 16;

pub type Memory = Batcher<(), (TemplateId, Vec<Claim>), Option<Settled<Coupon>>>;

pub async fn settle(
    engine: &Engine,
    id: TemplateId,
    claims: &[Claim],
) -> Result<Option<Settled<Coupon>>> {
    engine.claims.shared.submit(engine, (), (id, claims.to_vec()), run).await
}

async fn run(
    engine: Engine,
    (): (),
    batches: Vec<(TemplateId, Vec<Claim>)>,
) -> Result<Vec<Result<Option<Settled<Coupon>>>>> {
    // A batch that was given up on may be here beside its drop's next. Only the first is taken.
    let (mut count, mut taken) = (0, Batches::new());
    for (id, claims) in &batches {
        if count + claims.len() > MAX_BATCH {
            break;
        }
        count += claims.len();
        taken.entry(*id).or_insert(claims);
    }
    let ids = engine.ids.take(count).await?;
    let mut tx = engine.db.begin().await?;
    let locked = Issuing::lock_free(&mut tx, &Vec::from_iter(taken.keys().copied())).await?;
    let mut outcomes = presuming::settle(tx, locked, &taken, ids).await?;
    Ok(batches.iter().map(|(id, _)| Ok(outcomes.remove(id))).collect())
}
