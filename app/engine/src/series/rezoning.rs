//! Keeps a series at its time on the shop's clock when the shop changes its time zone.

use dibs_domain::{
    id::{ShopId, TemplateId},
    series::State,
};
use dibs_infra::{Result, jobs::Next};

use super::{context::SeriesContext, next_drop::NextDrop, planning, store};
use crate::shops;

/// Plans each of the shop's running series afresh, which moves its unopened drop. A paused series
/// is planned when it is resumed.
pub async fn follow_zone(cx: &SeriesContext, shop: ShopId) -> Result<Next> {
    let running = store::running_in(&mut *cx.infra.db.conn().await?, shop).await?;
    if running.is_empty() {
        return Ok(Next::Done);
    }
    let drop_ids = cx.infra.ids.take(running.len()).await?;
    planning::make_known(cx, &drop_ids).await?;
    for (id, drop_id) in running.into_iter().zip(drop_ids) {
        let mut tx = cx.infra.db.begin().await?;
        let mut series = store::lock(&mut tx, id).await?;
        if series.state != State::Running {
            continue;
        }
        let shop = shops::fresh(&mut tx, shop).await?;
        let next = (NextDrop::take(&mut tx, &series).await?, TemplateId(drop_id));
        // If no drop fits the new time, the planned one stays, and the timer pauses the series after it.
        if planning::replan(&mut tx, &mut series, &shop, next).await?.is_none() {
            tx.commit().await?;
        }
    }
    Ok(Next::Done)
}
