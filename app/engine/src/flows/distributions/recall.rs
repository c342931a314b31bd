//! The job that revokes the unused coupons of a distribution that was sent by mistake.

use std::time::{Duration, Instant};

use dibs_domain::id::DistributionId;

use crate::{
    Engine, Result,
    flows::{claims, coupons::revoking},
    mechanisms::jobs::Next,
    owners::{
        coupons,
        distributions::{self, batches},
        redemptions,
    },
};

const TURN: Duration = Duration::from_secs(2);

pub async fn run(engine: &Engine, id: DistributionId) -> Result<Next> {
    let began = Instant::now();
    while began.elapsed() < TURN {
        let (step, mut tx) = (Instant::now(), engine.db.begin().await?);
        let mut it = distributions::lock(&mut tx, id).await?;
        let Some(row) = it.revoked_to_row else { return Ok(Next::Done) };
        // A recall also cancels, so nothing is issued beyond the rows that are done.
        let batch = batches::after(&mut tx, &it, row).await?.filter(|_| row < it.done_to_row);
        let mut revoked = Vec::new();
        if let Some(batch) = &batch {
            redemptions::lock_checkout(&mut tx, it.shop).await?;
            let issued = coupons::of_distribution(&mut tx, id, batch.coupons.clone()).await?;
            revoked = revoking::unspent(&mut tx, it.shop, it.template, issued).await?;
        }
        (it.revoked_to_row, it.revoked) =
            (batch.map(|batch| batch.last_row), it.revoked + revoked.len() as u32);
        distributions::save(&mut tx, &it).await?;
        tx.commit().await?;
        revoking::forget(engine, it.template, &revoked).await;
        claims::give_way(engine, step).await;
    }
    Ok(Next::Again(Duration::ZERO))
}
