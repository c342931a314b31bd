//! A hold lapses by the clock, and its coupons are free from that moment. Only a public code's
//! counts wait to be tidied, so a refusal that rests on them tidies first and asks again.

use dibs_domain::{id::ShopId, refusal::Code};
use futures_util::future::try_join_all;

use super::batch::Command;
use crate::{Engine, Result, mechanisms::batcher::MAX_BATCH, owners::redemptions};

pub(super) async fn despite<T, F>(engine: &Engine, shop: ShopId, ask: impl Fn() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    match ask().await {
        Err(error) if matches!(error.code(), Some(Code::SoldOut | Code::LimitReached)) => {}
        answer => return answer,
    }
    // A crowd of refusals shares one pass.
    engine.checkout.tidying.submit(engine.for_batches(), shop, (), tidy_for_all).await?;
    // Even if nothing was found: a worker may have tidied since the first answer.
    ask().await
}

async fn tidy_for_all(engine: Engine, shop: ShopId, waiting: Vec<()>) -> Result<Vec<Result<()>>> {
    tidy(&engine, Some(shop)).await.map(|()| waiting.into_iter().map(Ok).collect())
}

/// In one shop, or in all.
pub async fn tidy(engine: &Engine, shop: Option<ShopId>) -> Result<()> {
    loop {
        let lapsed = redemptions::lapsed(&mut *engine.db.conn().await?, shop).await?;
        let is_last = lapsed.len() < MAX_BATCH;
        let lapse = |(shop, reference)| super::submit(engine, shop, Command::lapse(reference));
        try_join_all(lapsed.into_iter().map(lapse)).await?;
        if is_last {
            return Ok(());
        }
    }
}
