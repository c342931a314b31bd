//! Works out a series' next time and publishes it, under the series' lock and by MySQL's clock.

use dibs_domain::{
    id::TemplateId,
    series::{Obstacle, State},
    shop::Shop,
};
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    db::{self, Tx},
    public_ids,
};

use super::{
    context::SeriesContext,
    next_drop::{self, NextDrop},
    store::{
        self, LockedSeries,
        occurrences::{self, Occurrence},
    },
};
use crate::coupons::templates;

/// Records ids as public and waits until every node knows them, so that a drop can be made and
/// published in one transaction.
pub async fn make_known(cx: &SeriesContext, ids: &[u64]) -> Result<()> {
    public_ids::record_ahead(&cx.infra.db, ids).await?;
    public_ids::wait_until_known().await;
    Ok(())
}

/// Plans a series afresh from now, after a change, and saves it. The `unopened` drop follows the
/// plan of a running series, and is otherwise withdrawn. It returns what [`plan_next`] does.
pub async fn replan(
    tx: &mut Tx,
    series: &mut LockedSeries,
    shop: &Shop,
    (unopened, id): (Option<NextDrop>, TemplateId),
) -> Result<Option<Obstacle>> {
    series.planned_to = db::now(tx).await?;
    if series.state == State::Running {
        return plan_next(tx, series, shop, (unopened, id)).await;
    }
    if let Some(unopened) = unopened {
        unopened.withdraw(tx, series).await?;
    }
    store::save(tx, series).await.map(|()| None)
}

/// Records up to a batch of times that have already closed as skipped, publishes the next time, and
/// saves the series. It keeps the `unopened` drop if it can, and otherwise makes one with the id
/// `id`, which every node must already know (see [`make_known`]). If no drop can be published, it
/// returns why.
pub async fn plan_next(
    tx: &mut Tx,
    series: &mut LockedSeries,
    shop: &Shop,
    (unopened, id): (Option<NextDrop>, TemplateId),
) -> Result<Option<Obstacle>> {
    let (model, now) = templates::current(tx, series.plan.template).await?;
    let used = occurrences::after(tx, series.id, series.planned_to).await?;
    let used = Vec::from_iter(used.iter().map(|occurrence| occurrence.opens_at));
    let (mut planned, next) = {
        let mut times = series.plan.free_times(shop, series.planned_to, &used).peekable();
        let missed = std::iter::from_fn(|| times.next_if(|time| series.plan.closing(*time) <= now));
        let skipped = missed.take(MAX_BATCH).map(|opens_at| Occurrence { opens_at, drop: None });
        (Vec::from_iter(skipped), times.next())
    };
    let next = next.ok_or(Obstacle::TemplateExpires);
    let mut obstacle = None;
    match next.and_then(|time| Ok((time, series.plan.drop_at(&model, time)?))) {
        // More times may have been missed. The series stays due, and goes on from here.
        _ if planned.len() == MAX_BATCH => {}
        Ok(next) => {
            let publishing = next_drop::publish(tx, series, (unopened, id), next, model.photo, now);
            planned.push(Box::pin(publishing).await?);
        }
        Err(found) => obstacle = Some(found),
    }
    series.planned_to = planned.last().map_or(series.planned_to, |last| last.opens_at);
    occurrences::add(tx, series, &planned).await?;
    store::save(tx, series).await.map(|()| obstacle)
}
