//! Creates, edits, pauses and ends a series.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    refusal::{Code, Reason},
    series::{MAX_SERIES, Plan, Series, SeriesInput, State},
    spec::Audience,
};
use dibs_infra::{Result, boxed, db, idempotency, locks};
use serde::Serialize;

use super::{context::SeriesContext, planning, reads, store, views::NamedSeries};
use crate::{
    coupons::templates,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
};

/// Validates a series and its template, and returns its plan. It saves nothing.
#[boxed]
pub async fn check(cx: &SeriesContext, auth: &ManagerAuth, input: &SeriesInput) -> Result<Plan> {
    let plan = input.check(auth.shop(), cx.infra.now())?;
    let model = templates::get(&cx.coupons, auth, plan.template).await?.template.spec;
    let first = plan.next_times(auth.shop(), cx.infra.now()).first().copied();
    match first.and_then(|opening| plan.drop_at(&model, opening)) {
        _ if model.audience != Audience::Drop => {
            Err(Reason::NotRepeatable.at("template_id").into())
        }
        None => Err(Reason::ExpiredByThen.at("template_id").into()),
        Some(_) => Ok(plan),
    }
}

/// Starts a series, and publishes its first drop.
#[boxed]
pub async fn create(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    input: &SeriesInput,
    key: Option<&str>,
) -> Result<NamedSeries> {
    let (plan, shop) = (check(cx, auth, input).await?, auth.shop());
    let [id, drop_id, activity_id] = cx.infra.ids.array().await?;
    planning::make_known(cx, &[id, drop_id]).await?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.id.0, key, input, id).await? {
        drop(tx);
        return reads::get(cx, auth, SeriesId(first)).await;
    }
    locks::take(&mut tx, "series", shop.id.0).await?;
    if store::count_unended(&mut tx, shop.id).await? >= MAX_SERIES.into() {
        return Err(Code::Conflict
            .because(Reason::TooManySeries { max: MAX_SERIES.into() })
            .into());
    }
    let (id, now, model) = (SeriesId(id), db::now(&mut tx).await?, plan.template);
    let series = Series { id, shop: shop.id, state: State::Running, plan, planned_to: now };
    let series = store::insert(&mut tx, series).await?;
    planning::plan_next(&mut tx, series, shop, (None, TemplateId(drop_id)), now).await?;
    activity::record(&mut tx, activity_id, auth, Some(model), Event::SeriesStarted)?;
    tx.commit().await?;
    reads::get(cx, auth, id).await
}

/// Replaces a series' plan. A drop that has opened runs on unchanged, and the one that has not
/// opened yet follows the new plan.
#[boxed]
pub async fn edit(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    input: &SeriesInput,
) -> Result<NamedSeries> {
    reads::get(cx, auth, id).await?;
    change(cx, auth, id, Change::Plan(check(cx, auth, input).await?), None).await
}

/// Pauses, resumes or ends a series. Pausing or ending withdraws the drop that has not opened yet.
/// Asking again changes nothing.
#[boxed]
pub async fn set_state(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    state: State,
    key: Option<&str>,
) -> Result<NamedSeries> {
    reads::get(cx, auth, id).await?;
    change(cx, auth, id, Change::State(state), key).await
}

#[derive(Serialize)]
enum Change {
    Plan(#[serde(skip)] Plan),
    State(State),
}

/// Applies a change under the series' lock, logs it, and plans the next drop afresh.
async fn change(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    change: Change,
    key: Option<&str>,
) -> Result<NamedSeries> {
    let [drop_id, activity_id] = cx.infra.ids.array().await?;
    planning::make_known(cx, &[drop_id]).await?;
    let (shop, drop_id, mut tx) = (auth.shop(), TemplateId(drop_id), cx.infra.db.begin().await?);
    let is_repeat =
        idempotency::earlier(&mut tx, shop.id.0, key, &(id, &change), id.0).await?.is_some();
    let mut series = store::lock(&mut tx, id).await?;
    if is_repeat || matches!(change, Change::State(state) if state == series.state) {
        tx.commit().await?;
        return reads::get(cx, auth, id).await;
    }
    if series.state == State::Ended {
        return Err(Code::Conflict.because(Reason::AlreadyEnded).into());
    }
    let event = match change {
        Change::Plan(plan) => {
            series.plan = plan;
            Event::SeriesEdited
        }
        Change::State(state) => {
            series.state = state;
            match state {
                State::Running => Event::SeriesResumed,
                State::Paused => Event::SeriesPaused,
                State::Ended => Event::SeriesEnded,
            }
        }
    };
    activity::record(&mut tx, activity_id, auth, Some(series.plan.template), event)?;
    let should_run = series.state == State::Running;
    let next_drop = planning::replan(&mut tx, series, shop, drop_id).await?;
    if should_run && next_drop.is_none() {
        return Err(Code::Conflict.because(Reason::ExpiredByThen).into());
    }
    tx.commit().await?;

    reads::get(cx, auth, id).await
}
