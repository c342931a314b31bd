//! The timer that keeps each running series' next drop published, or pauses the series and says why.

use dibs_domain::{
    holder::Actor,
    id::TemplateId,
    series::{Obstacle, Series, State},
};
use dibs_infra::{Result, db::Tx};

use super::{
    context::SeriesContext,
    jobs::MailSeriesStopped,
    next_drop::NextDrop,
    planning,
    store::{
        self, LockedSeries,
        occurrences::{self, Occurrence},
    },
};
use crate::{
    coupons::templates,
    draw_state,
    notify::messages,
    shops::{
        self,
        activity::{self, Event},
        staff,
    },
    stock,
};

/// Advances each series that is due. Every worker may try, since whoever gets a series' lock second
/// finds nothing due.
pub async fn advance_all(cx: &SeriesContext) -> Result<()> {
    let due = store::due(&mut *cx.infra.db.conn().await?, None).await?;
    if due.is_empty() {
        return Ok(());
    }
    let (ids, mut outcome) = (cx.infra.ids.take(due.len()).await?, Ok(()));
    planning::make_known(cx, &ids).await?;
    for (series, drop_id) in due.iter().zip(ids) {
        // One series' trouble holds up no other.
        outcome = outcome.and(Box::pin(advance(cx, series, TemplateId(drop_id))).await);
    }
    outcome
}

/// Publishes one series' next drop or pauses it, if it is still due under the lock. `seen` was read
/// without the lock.
async fn advance(cx: &SeriesContext, seen: &Series, drop_id: TemplateId) -> Result<()> {
    let (shop, [activity_id]) =
        (shops::get(&cx.shops, seen.shop).await?, cx.infra.ids.array().await?);
    let mut tx = cx.infra.db.begin().await?;
    let mut series = store::lock(&mut tx, seen.id).await?;
    if store::due(&mut tx, Some(series.id)).await?.is_empty() {
        return Ok(());
    }
    let mut unopened = None;
    let obstacle = match Obstacle::of(&templates::current(&mut tx, series.plan.template).await?.0) {
        Some(obstacle) => {
            unopened = NextDrop::take(&mut tx, &series).await?;
            Some(obstacle)
        }
        None => {
            skip_if_missed(&mut tx, &series).await?;
            planning::plan_next(&mut tx, &mut series, &shop, (None, drop_id)).await?
        }
    };
    if let Some(obstacle) = obstacle {
        series.state = State::Paused;
        planning::replan(&mut tx, &mut series, &shop, (unopened, drop_id)).await?;
        tell_shop(&mut tx, &series, obstacle, activity_id).await?;
    }
    tx.commit().await
}

/// Logs why a series has paused itself, and queues a mail to each of the shop's owners.
async fn tell_shop(tx: &mut Tx, series: &Series, obstacle: Obstacle, activity: u64) -> Result<()> {
    let event = Event::SeriesStopped { obstacle: <&str>::from(obstacle).into() };
    let (dibs, model) = ((series.shop, Actor::System), series.plan.template);
    activity::record_as(tx, activity, dibs, Some(model), event)?;
    let owners = staff::owners(tx, series.shop).await?;
    let mail = |owner| MailSeriesStopped { series: series.id, owner, obstacle, activity };
    let mails = Vec::from_iter(owners.into_iter().map(mail));
    messages::queue_for_staff(tx, series.shop, mails).await
}

/// Marks the last planned occurrence as skipped if its drop has closed with no claim and no entry.
async fn skip_if_missed(tx: &mut Tx, series: &LockedSeries) -> Result<()> {
    let Some(Occurrence { opens_at, drop: Some(id) }) =
        occurrences::last_planned(tx, series).await?
    else {
        return Ok(());
    };
    let (template, now) = templates::current(tx, id).await?;
    let entries: u32 =
        draw_state::many(tx, &[id.into()]).await?.iter().map(|draw| draw.entries).sum();
    let has_closed = template.spec.closes_at.is_some_and(|closing| closing <= now);
    if has_closed && entries == 0 && stock::ever_issued(tx, id).await? == 0 {
        occurrences::remove(tx, series, opens_at).await?;
        occurrences::add(tx, series, &[Occurrence { opens_at, drop: None }]).await?;
    }
    Ok(())
}
