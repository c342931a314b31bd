//! Creates, edits, pauses and ends a series.

use dibs_domain::{
    id::{PictureId, SeriesId, TemplateId},
    refusal::{Code, Reason},
    series::{MAX_SERIES, Obstacle, Plan, Series, SeriesInput, State},
    spec::TemplateInput,
    template::{self, Template},
};
use dibs_infra::{
    Result, boxed,
    db::{self, Tx},
    idempotency, locks,
};
use serde::Serialize;

use super::{
    context::SeriesContext, forecast, next_drop::NextDrop, planning, reads, store,
    views::SeriesView,
};
use crate::{
    coupons::templates::{self, LockedTemplate},
    quotas,
    shops::{
        self, ManagerAuth,
        activity::{self, Event},
    },
    versions,
};

/// Starts a series, and publishes its first drop.
#[boxed]
pub async fn create(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    input: &SeriesInput,
    key: Option<&str>,
) -> Result<SeriesView> {
    forecast::preview(cx, auth, None, input).await?;
    let (plan, shop) = (input.check(auth.shop(), cx.infra.now())?, auth.shop());
    let [id, drop_id, activity_id] = cx.infra.ids.array().await?;
    planning::make_known(cx, &[id, drop_id]).await?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.id.0, key, input, id).await? {
        drop(tx);
        return reads::get(cx, auth, SeriesId(first)).await;
    }
    start(tx, auth, plan, [id, drop_id, activity_id]).await?;
    reads::get(cx, auth, SeriesId(id)).await
}

/// Starts a series together with the draft that its drops copy, and makes neither if either is
/// refused. The `template_id` of `input` is not read.
#[boxed]
pub async fn create_with_model(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    model: &TemplateInput,
    photo: Option<PictureId>,
    input: &SeriesInput,
    key: Option<&str>,
) -> Result<SeriesView> {
    let (shop, now) = (auth.shop(), cx.infra.now());
    let ((spec, total), plan) = (model.check(shop)?, input.check(shop, now)?);
    spec.check_not_over(now)?;
    let [model_id, created_id, id, drop_id, started_id] = cx.infra.ids.array().await?;
    let (template, state) = (TemplateId(model_id), template::State::Draft);
    let draft = Template {
        id: template,
        shop: shop.id,
        state,
        spec,
        photo,
        published_at: None,
        updated_at: None,
    };
    if let Some(opening) = plan.free_times(shop, now, &[]).next() {
        plan.drop_at(&draft, opening).map_err(|obstacle| obstacle.reason().at("valid_until"))?;
    }
    planning::make_known(cx, &[model_id, id, drop_id]).await?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.id.0, key, &(model, input), id).await? {
        drop(tx);
        return reads::get(cx, auth, SeriesId(first)).await;
    }
    quotas::COUPON_DRAFTS.require(&mut tx, shop.id.0, 1).await?;
    shops::guards::check(&cx.shops, &mut tx, shop.id, None, draft.spec.guards).await?;
    LockedTemplate::insert(&mut tx, draft, total, now).await?;
    activity::record(&mut tx, created_id, auth, Some(template), Event::Created)?;
    start(tx, auth, Plan { template, ..plan }, [id, drop_id, started_id]).await?;
    reads::get(cx, auth, SeriesId(id)).await
}

/// Stores a new series, publishes its first drop and commits.
async fn start(
    mut tx: Tx,
    auth: &ManagerAuth,
    plan: Plan,
    [id, drop_id, activity_id]: [u64; 3],
) -> Result<()> {
    let shop = auth.shop();
    templates::hold(&mut tx, shop.id, plan.template).await?;
    locks::take(&mut tx, "series", shop.id.0).await?;
    if store::count_unended(&mut tx, shop.id).await? >= MAX_SERIES.into() {
        return Err(Code::Conflict
            .because(Reason::TooManySeries { max: MAX_SERIES.into() })
            .into());
    }
    let (id, now, model) = (SeriesId(id), db::now(&mut tx).await?, plan.template);
    let series = Series { id, shop: shop.id, state: State::Running, plan, planned_to: now };
    let mut series = store::insert(&mut tx, series).await?;
    refuse(planning::plan_next(&mut tx, &mut series, shop, (None, TemplateId(drop_id))).await?)?;
    activity::record(&mut tx, activity_id, auth, Some(model), Event::SeriesStarted)?;
    tx.commit().await
}

/// Replaces a series' plan. A drop that has opened runs on unchanged, and the one that has not
/// opened yet follows the new plan. `rewrite` gets the current plan and returns the new one. It is
/// called twice: first without the lock, to check the template, then under it. `version` is the one
/// that the caller's edit was based on.
#[boxed]
pub async fn edit(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    version: Option<&str>,
    rewrite: &(dyn Fn(SeriesInput) -> Result<SeriesInput> + Sync),
) -> Result<SeriesView> {
    let input = rewrite(reads::get(cx, auth, id).await?.series.plan.input())?;
    forecast::preview(cx, auth, Some(id), &input).await?;
    change(cx, auth, id, Change::Plan { version, rewrite }, None).await
}

/// Pauses, resumes or ends a series. Pausing or ending withdraws the drop that has not opened yet,
/// and resuming before its opening brings it back. Asking again changes nothing.
#[boxed]
pub async fn set_state(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    state: State,
    key: Option<&str>,
) -> Result<SeriesView> {
    reads::get(cx, auth, id).await?;
    change(cx, auth, id, Change::State(state), key).await
}

#[derive(Serialize)]
enum Change<'a> {
    Plan {
        version: Option<&'a str>,
        #[serde(skip)]
        rewrite: &'a (dyn Fn(SeriesInput) -> Result<SeriesInput> + Sync),
    },
    State(State),
}

/// Applies a change under the series' lock, logs it, and plans the next drop afresh.
async fn change(
    cx: &SeriesContext,
    auth: &ManagerAuth,
    id: SeriesId,
    change: Change<'_>,
    key: Option<&str>,
) -> Result<SeriesView> {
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
    let unopened = NextDrop::take(&mut tx, &series).await?;
    let event = match change {
        Change::Plan { version, rewrite } => {
            let before = versions::of(&series.plan.input());
            series.plan = rewrite(series.plan.input())?.check(shop, cx.infra.now())?;
            versions::check(version, &before, versions::of(&series.plan.input()) != before)?;
            templates::hold(&mut tx, shop.id, series.plan.template).await?;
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
    refuse(planning::replan(&mut tx, &mut series, shop, (unopened, drop_id)).await?)?;
    tx.commit().await?;

    reads::get(cx, auth, id).await
}

/// Refuses a change that would leave a series running with no next drop.
fn refuse(obstacle: Option<Obstacle>) -> Result<()> {
    obstacle.map_or(Ok(()), |obstacle| Err(Code::Conflict.because(obstacle.reason()).into()))
}
