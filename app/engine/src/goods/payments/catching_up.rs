//! Reads each account's refunds and disputes from time to time, in case their events never came.
//! That also finds a key that has been revoked.

use dibs_domain::id::ShopId;
use dibs_infra::{
    Result,
    jobs::{self, Next},
    payments::Failure,
};
use jiff::SignedDuration;

use super::{context::PaymentsContext, events, jobs::CatchUpPayments, steps, store::accounts};

/// Each read reaches this far back into the last, since the provider's clock and lists may lag.
const OVERLAP: SignedDuration = SignedDuration::from_mins(2);

pub async fn queue_due(cx: &PaymentsContext) -> Result<()> {
    let mut conn = cx.infra.db.conn().await?;
    let due = accounts::take_due(&mut conn).await?;
    let due = Vec::from_iter(due.into_iter().map(|shop| CatchUpPayments { shop }));
    jobs::enqueue(&mut conn, &due, None).await
}

/// Reads one shop's refunds and disputes since its last read. A read that fails is not tried again,
/// since the next one starts from the same time.
pub async fn run(cx: &PaymentsContext, shop: ShopId) -> Result<Next> {
    let account = accounts::get(&mut *cx.infra.db.conn().await?, shop).await?;
    let Some(account) = account else { return Ok(Next::Done) };
    let Some(provider) = steps::provider_of(cx, &account) else { return Ok(Next::Done) };
    let started_at = cx.infra.db.now().await?;
    let changes = provider.changes_since(account.caught_up_at - OVERLAP).await;
    let mut conn = cx.infra.db.conn().await?;
    match changes {
        Ok(changes) => {
            events::queue_changes(&mut conn, shop, changes).await?;
            accounts::mark_caught_up(&mut conn, &account, started_at).await?;
        }
        Err(Failure::KeyRefused) => accounts::mark_key_refused(&mut conn, &account).await?,
        Err(failure) => tracing::warn!("a shop's payment events could not be read: {failure:?}"),
    }
    Ok(Next::Done)
}
