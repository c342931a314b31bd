//! A merchant's work on templates. Each command takes an optional idempotency key, and writes the
//! activity log in its own transaction.

mod changes;
mod reads;

use dibs_domain::{
    id::TemplateId,
    spec::{Spec, TemplateInput},
    template::{State, Template},
};
use jiff::{SignedDuration, Unit};
use serde::Serialize;

pub use self::{
    changes::{edit, restock, step},
    reads::{Held, Stocked, coupons, get, list},
};
pub(crate) use self::{
    changes::{forget, save},
    reads::with_usernames,
};
use crate::{
    Engine, Error, Event, ManagerAuth, Result,
    mechanisms::idempotency,
    owners::{activity, public_ids, stock, templates},
};

const A_WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Makes a draft.
pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &TemplateInput,
    key: Option<&str>,
) -> Result<Stocked> {
    let (spec, total) = input.check(auth.shop())?;
    add(engine, auth, (spec, total), Event::Created, key, input).await
}

/// Makes a draft like another template, without the times that have passed.
pub async fn duplicate(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    key: Option<&str>,
) -> Result<Stocked> {
    let Stocked { template: Template { mut spec, .. }, stock } = get(engine, auth, id).await?;
    let Spec { opens_at, closes_at, validity, .. } = &mut spec;
    for time in [opens_at, closes_at, &mut validity.from, &mut validity.until] {
        time.take_if(|time| *time <= engine.now());
    }
    if spec.is_draw() && spec.closes_at.is_none() {
        // A draw must have one, and the merchant can move it.
        let closing = engine.now().round(Unit::Minute).map_err(Error::failed)? + A_WEEK;
        spec.validity.until.take_if(|until| *until <= closing);
        spec.closes_at = Some(closing);
    }
    add(engine, auth, (spec, stock.total), Event::Duplicated, key, &("duplicate", id)).await
}

async fn add(
    engine: &Engine,
    auth: &ManagerAuth,
    (spec, total): (Spec, u32),
    event: Event,
    key: Option<&str>,
    request: &(impl Serialize + Sync),
) -> Result<Stocked> {
    let [id, entry] = engine.ids.array().await?;
    let (id, shop) = (TemplateId(id), auth.shop().id);

    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, request, id.0).await? {
        drop(tx);
        return get(engine, auth, TemplateId(first)).await;
    }
    spec.check_not_over(engine.now())?;
    if let Some(code) = spec.public_code.as_ref().filter(|_| event == Event::Created) {
        templates::check_code_free(&mut tx, shop, code).await?;
    }
    let template = Template { id, shop, state: State::Draft, spec, published_at: None };
    templates::insert(&mut tx, &template).await?;
    stock::insert(&mut tx, id, total).await?;
    activity::record(&mut tx, entry, auth, Some(id), event)?;
    public_ids::record(&mut tx, &[id.0]).await?;
    tx.commit().await?;
    get(engine, auth, id).await
}
