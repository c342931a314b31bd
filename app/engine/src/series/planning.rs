//! Publishes and withdraws a series' drops, under its lock and by MySQL's clock.

use dibs_domain::{
    claim::Stock,
    id::TemplateId,
    series::{Series, State},
    shop::Shop,
    template::{self, Phase, Template},
};
use dibs_infra::{
    Page, Result,
    batcher::MAX_BATCH,
    db::{self, Tx},
    public_ids,
};
use jiff::Timestamp;

use super::{
    context::SeriesContext,
    store::{self, LockedSeries, Occurrence},
};
use crate::{
    coupons::templates::{self, LockedTemplate},
    draw_state, shops, stock,
};

const LATEST: Page = Page { after: None, limit: 1 };

/// Records ids as public and waits until every node knows them, so that a drop can be made and
/// published in one transaction.
pub async fn make_known(cx: &SeriesContext, ids: &[u64]) -> Result<()> {
    public_ids::record_ahead(&cx.infra.db, ids).await?;
    public_ids::wait_until_known().await;
    Ok(())
}

/// Publishes the next drop of each series that is due. Every worker may try, since whoever gets a
/// series' lock second finds nothing due.
pub async fn publish_due(cx: &SeriesContext) -> Result<()> {
    let due = store::due(&mut *cx.infra.db.conn().await?).await?;
    if due.is_empty() {
        return Ok(());
    }
    let (ids, mut outcome) = (cx.infra.ids.take(due.len()).await?, Ok(()));
    make_known(cx, &ids).await?;
    for (series, drop_id) in due.iter().zip(ids) {
        // One series' trouble holds up no other.
        outcome = outcome.and(publish(cx, series, TemplateId(drop_id)).await);
    }
    outcome
}

/// Publishes one series' next drop, if it is still due under the lock. `seen` was read without it.
async fn publish(cx: &SeriesContext, seen: &Series, drop_id: TemplateId) -> Result<()> {
    let (shop, mut tx) = (shops::get(&cx.shops, seen.shop).await?, cx.infra.db.begin().await?);
    let (series, now) = (store::lock(&mut tx, seen.id).await?, db::now(&mut tx).await?);
    if series.state == State::Running && series.planned_to <= now {
        skip_if_missed(&mut tx, &series).await?;
        plan_next(&mut tx, series, &shop, (None, drop_id), now).await?;
    }
    tx.commit().await?;
    Ok(())
}

/// Marks the latest occurrence as skipped if its drop has closed with no claim and no entry.
async fn skip_if_missed(tx: &mut Tx, series: &LockedSeries) -> Result<()> {
    let latest = store::occurrences(tx, series.id, LATEST).await?.items.pop();
    let Some(Occurrence { opens_at, drop: Some(id) }) =
        latest.filter(|occurrence| occurrence.opens_at == series.planned_to)
    else {
        return Ok(());
    };
    let (template, now) = templates::current(tx, id).await?;
    let entries: u32 =
        draw_state::many(tx, &[id.into()]).await?.iter().map(|draw| draw.entries).sum();
    let has_closed = template.spec.closes_at.is_some_and(|closing| closing <= now);
    if has_closed && entries == 0 && stock::ever_issued(tx, id).await? == 0 {
        store::remove_occurrence(tx, series, opens_at).await?;
        store::add_occurrences(tx, series, &[Occurrence { opens_at, drop: None }]).await?;
    }
    Ok(())
}

/// Plans the next drop, saves the series, and returns that drop. For a running series, it records
/// up to a batch of times that have already closed as skipped, and publishes the next time. It
/// rewrites the `unopened` drop if it can. Otherwise it makes a drop with the id `id`, which every
/// node must already know (see [`make_known`]).
pub async fn plan_next(
    tx: &mut Tx,
    mut series: LockedSeries,
    shop: &Shop,
    (unopened, id): (Option<&mut LockedTemplate>, TemplateId),
    now: Timestamp,
) -> Result<Option<TemplateId>> {
    let mut planned = Vec::new();
    if series.state == State::Running {
        let next = {
            let mut times =
                series.plan.schedule.times(series.planned_to, &shop.time_zone).peekable();
            let missed =
                std::iter::from_fn(|| times.next_if(|time| series.plan.closing(*time) <= now));
            planned
                .extend(missed.take(MAX_BATCH).map(|opens_at| Occurrence { opens_at, drop: None }));
            times.next()
        };
        let model = templates::current(tx, series.plan.template).await?.0.spec;
        match next.and_then(|time| series.plan.drop_at(&model, time)).zip(next) {
            _ if planned.len() == MAX_BATCH => {}
            Some((spec, opens_at)) => {
                let draft = Template {
                    id,
                    shop: shop.id,
                    state: template::State::Draft,
                    spec,
                    published_at: None,
                };
                planned.push(Occurrence {
                    opens_at,
                    drop: Some(publish_drop(tx, draft, series.plan.stock, unopened, now).await?),
                });
            }
            // No further drop fits. The merchant can give the template a later last day and resume.
            None => series.state = State::Paused,
        }
    }
    series.planned_to = planned.last().map_or(series.planned_to, |last| last.opens_at);
    store::add_occurrences(tx, &series, &planned).await?;
    store::save(tx, &series).await.map(|()| planned.last().and_then(|last| last.drop))
}

/// Publishes `draft` with a stock of `total`, and returns the drop's id. It rewrites the `unopened`
/// drop instead of inserting one, if that has the same allocation and has issued nothing.
async fn publish_drop(
    tx: &mut Tx,
    draft: Template,
    total: u32,
    unopened: Option<&mut LockedTemplate>,
    now: Timestamp,
) -> Result<TemplateId> {
    let spec = draft.spec.clone();
    let locked =
        match unopened.filter(|unopened| unopened.template.spec.allocation == spec.allocation) {
            Some(unopened) if stock::ever_issued(tx, unopened.template.id).await? == 0 => unopened,
            _ => &mut LockedTemplate::insert(tx, draft, total, now).await?,
        };
    locked.stock = Stock { total, issued: 0 };
    locked.template.spec = spec;
    locked.template.state = template::State::Published;
    locked.template.published_at = Some(now);
    locked.save(tx).await.map(|()| locked.template.id)
}

/// Plans a changed series afresh, and returns its next drop. A drop that has not opened yet is
/// rewritten, so that its link and its reminders still hold, or else it is ended.
pub async fn replan(
    tx: &mut Tx,
    mut series: LockedSeries,
    shop: &Shop,
    id: TemplateId,
) -> Result<Option<TemplateId>> {
    let (mut unopened, mut now, mut planned_to) = (None, db::now(tx).await?, Timestamp::MIN);
    if let Some(Occurrence { opens_at, drop: Some(next) }) =
        store::occurrences(tx, series.id, LATEST).await?.items.pop()
    {
        let locked = LockedTemplate::lock(tx, next).await?;
        now = locked.now;
        // A drop that a merchant has opened early or ended by hand still uses up its time.
        if locked.template.phase(now) != Phase::Closed
            && locked.template.opens_at().is_some_and(|time| time > now)
        {
            store::remove_occurrence(tx, &series, opens_at).await?;
            unopened = Some(locked);
        } else {
            planned_to = opens_at;
        }
    }
    series.planned_to = planned_to.max(now);
    let next = plan_next(tx, series, shop, (unopened.as_mut(), id), now).await?;
    if let Some(mut unopened) = unopened.filter(|unopened| Some(unopened.template.id) != next) {
        unopened.template.state = template::State::Ended;
        unopened.save(tx).await?;
    }
    Ok(next)
}
