//! Recurring drops. A series keeps its next drop published, so that shoppers get a countdown and
//! can ask for a reminder.

mod planning;
mod reads;

use dibs_domain::{
    id::{SeriesId, TemplateId},
    refusal::{Code, Reason},
    series::{MAX_SERIES, Plan, Series, SeriesInput, State},
    spec::Audience,
};
use serde::Serialize;

pub use self::reads::{Named, Whereabouts, get, list, models, occurrences, whereabouts};
pub(crate) use self::{
    planning::publish_due,
    reads::{Memory, memory},
};
use super::publishing;
pub use crate::owners::series::Occurrence;
use crate::{
    Engine, Event, ManagerAuth, Result,
    mechanisms::{db, idempotency, locks},
    owners::{activity, public_ids, series},
};

/// Checks it, and saves nothing.
pub async fn check(engine: &Engine, auth: &ManagerAuth, input: &SeriesInput) -> Result<Plan> {
    let plan = input.check(auth.shop(), engine.now())?;
    let model = publishing::get(engine, auth, plan.template).await?.template.spec;
    let first = plan.next_times(auth.shop(), engine.now()).first().copied();
    match first.and_then(|opening| plan.drop_at(&model, opening)) {
        _ if model.audience != Audience::Drop => {
            Err(Reason::NotRepeatable.at("template_id").into())
        }
        None => Err(Reason::ExpiredByThen.at("template_id").into()),
        Some(_) => Ok(plan),
    }
}

pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &SeriesInput,
    key: Option<&str>,
) -> Result<Named> {
    let (plan, shop) = (check(engine, auth, input).await?, auth.shop());
    let [id, drop_id, entry] = engine.ids.array().await?;
    make_known(engine, &[id, drop_id]).await?;
    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.id.0, key, input, id).await? {
        drop(tx);
        return get(engine, auth, SeriesId(first)).await;
    }
    locks::take(&mut tx, "series", shop.id.0).await?;
    if series::count_unended(&mut tx, shop.id).await? >= MAX_SERIES.into() {
        return Err(Code::Conflict.because(Reason::TooMany { max: MAX_SERIES.into() }).into());
    }
    let (id, now, model) = (SeriesId(id), db::now(&mut tx).await?, plan.template);
    let it = Series { id, shop: shop.id, state: State::Running, plan, planned_to: now };
    planning::plan_next(&mut tx, it, shop, (None, TemplateId(drop_id)), now).await?;
    activity::record(&mut tx, entry, auth, Some(model), Event::SeriesStarted)?;
    tx.commit().await?;
    publishing::forget(engine, TemplateId(drop_id)).await;
    get(engine, auth, id).await
}

/// A drop that has opened runs on as it is. The one that has not follows the change.
pub async fn edit(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SeriesId,
    input: &SeriesInput,
) -> Result<Named> {
    get(engine, auth, id).await?;
    change(engine, auth, id, Change::Plan(check(engine, auth, input).await?), None).await
}

/// Pausing or ending withdraws the drop that has not opened yet. Asking again changes nothing.
pub async fn set_state(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SeriesId,
    state: State,
    key: Option<&str>,
) -> Result<Named> {
    get(engine, auth, id).await?;
    change(engine, auth, id, Change::State(state), key).await
}

#[derive(Serialize)]
enum Change {
    Plan(#[serde(skip)] Plan),
    State(State),
}

async fn change(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SeriesId,
    change: Change,
    key: Option<&str>,
) -> Result<Named> {
    let [drop_id, entry] = engine.ids.array().await?;
    make_known(engine, &[drop_id]).await?;
    let (shop, drop_id, mut tx) = (auth.shop(), TemplateId(drop_id), engine.db.begin().await?);
    let is_repeat =
        idempotency::earlier(&mut tx, shop.id.0, key, &(id, &change), id.0).await?.is_some();
    let mut it = series::lock(&mut tx, id).await?;
    if is_repeat || matches!(change, Change::State(state) if state == it.state) {
        tx.commit().await?;
        return get(engine, auth, id).await;
    }
    if it.state == State::Ended {
        return Err(Code::Conflict.because(Reason::AlreadyEnded).into());
    }
    let event = match change {
        Change::Plan(plan) => {
            it.plan = plan;
            Event::SeriesEdited
        }
        Change::State(state) => {
            it.state = state;
            match state {
                State::Running => Event::SeriesResumed,
                State::Paused => Event::SeriesPaused,
                State::Ended => Event::SeriesEnded,
            }
        }
    };
    activity::record(&mut tx, entry, auth, Some(it.plan.template), event)?;
    let should_run = it.state == State::Running;
    let changed = planning::replan(&mut tx, it, shop, drop_id).await?;
    if should_run && changed[1].is_none() {
        return Err(Code::Conflict.because(Reason::ExpiredByThen).into());
    }
    tx.commit().await?;
    for drop_id in changed.into_iter().flatten() {
        publishing::forget(engine, drop_id).await;
    }
    engine.series.forget(&id);
    get(engine, auth, id).await
}

async fn make_known(engine: &Engine, ids: &[u64]) -> Result<()> {
    public_ids::record_ahead(engine, ids).await?;
    public_ids::wait_until_known().await;
    Ok(())
}
