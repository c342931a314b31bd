//! Changes to a template. Each takes the stock row's lock, so it falls wholly before or wholly
//! after any batch of claims.

use dibs_domain::{
    id::{Campaign, TemplateId},
    refusal::{At, Code, Reason},
    spec::{MAX_STOCK, TemplateInput},
    template::{Phase, State, Step, Template},
    text,
};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::Stocked;
use crate::{
    Engine, Event, ManagerAuth, Result,
    flows::{draws, drops},
    mechanisms::{db::Conn, idempotency},
    owners::{activity, coupons, public_ids, stock, templates},
};

/// `rewrite` gets the template as it stands under the lock, and returns it as it should be.
pub async fn edit(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    rewrite: impl Fn(TemplateInput) -> Result<TemplateInput> + Send + Sync,
) -> Result<Stocked> {
    // Counting holdings takes too long for the lock, so it is done first, and only if it matters.
    let seen = super::get(engine, auth, id).await?;
    let limit = rewrite(seen.template.spec.input(seen.stock.total))?.per_person;
    let mut counted = None;
    if limit < seen.template.spec.per_person.into() {
        let mut conn = engine.db.patient().conn().await?;
        counted = Some((
            stock::ever_issued(&mut conn, id).await?,
            coupons::most_held(&mut conn, id).await?,
        ));
    }
    change(engine, auth, id, None, &(), |Stocked { template, stock }, moment| {
        let before = template.spec.input(stock.total);
        let (spec, total) = rewrite(before.clone())?.check(auth.shop())?;
        // At worst, everything issued since the count went to whoever held the most.
        let at_worst = |(issued, most): (u64, u32)| u64::from(most) + moment.ever_issued - issued;
        let most_held =
            counted.map_or(u64::MAX, at_worst).min(template.spec.per_person.into()) as u32;
        template.check_edit(*stock, most_held, &spec, total, moment.now)?;
        let fields = changed_fields(&before, &spec.input(total));
        (template.spec, stock.total) = (spec, total);
        Ok((!fields.is_empty()).then_some(Event::Edited { fields }))
    })
    .await
}

fn changed_fields(before: &TemplateInput, after: &TemplateInput) -> Vec<String> {
    let (before, after) = (json!(before), json!(after));
    let fields = after.as_object().into_iter().flatten();
    fields.filter(|(name, value)| before[name] != **value).map(|(name, _)| name.clone()).collect()
}

pub async fn step(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    step: Step,
    key: Option<&str>,
) -> Result<Stocked> {
    if step == Step::Publish && super::get(engine, auth, id).await?.template.state == State::Draft {
        public_ids::wait_until_known().await;
    }
    change(engine, auth, id, key, &step, |Stocked { template, .. }, Moment { now, .. }| {
        let state = template.state.after(step)?;
        if state == template.state {
            return Ok(None);
        }
        if step == Step::Publish {
            template.spec.check_not_over(now)?;
            template.published_at = Some(now);
        }
        template.state = state;
        Ok(Some(step.into()))
    })
    .await
}

pub async fn restock(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    quantity: i64,
    key: Option<&str>,
) -> Result<Stocked> {
    change(engine, auth, id, key, &("restock", quantity), |Stocked { template, stock }, _| {
        if template.state == State::Ended {
            return Err(Code::Conflict.because(Reason::AlreadyEnded).into());
        }
        let quantity = text::within(quantity, 1..=MAX_STOCK).at("quantity")?;
        if quantity > MAX_STOCK - stock.total {
            return Err(Reason::StockFull { max: MAX_STOCK.into() }.at("quantity").into());
        }
        stock.total += quantity;
        Ok(Some(Event::Restocked { quantity }))
    })
    .await
}

/// As things stood under the lock.
struct Moment {
    now: Timestamp,
    ever_issued: u64,
}

/// `apply` changes the template in place and says what it did, or `None` if it did nothing.
async fn change(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    key: Option<&str>,
    request: &(impl Serialize + Sync),
    apply: impl FnOnce(&mut Stocked, Moment) -> Result<Option<Event>> + Send,
) -> Result<Stocked> {
    // Before the lock, so that no shop can hold up another's drop.
    let unchanged = super::get(engine, auth, id).await?;
    let [entry] = engine.ids.array().await?;

    let mut tx = engine.db.begin().await?;
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, request), id.0).await?.is_some() {
        return Ok(templates::in_shop(&mut tx, unchanged.template.shop, id).await?.into());
    }
    let stock = stock::lock(&mut tx, id).await?;
    let (template, now) = templates::current(&mut tx, id).await?;
    let (before, mut stocked) = (template.clone(), Stocked { template, stock });
    let ever_issued = stock::ever_issued(&mut tx, id).await?;
    if let Some(event) = apply(&mut stocked, Moment { now, ever_issued })? {
        save(&mut tx, &before, &stocked.template, now).await?;
        stock::save(&mut tx, id, stocked.stock).await?;
        activity::record(&mut tx, entry, auth, Some(id), event)?;
    }
    tx.commit().await?;

    forget(engine, id).await;
    Ok(stocked)
}

/// Under the stock row's lock. A draw follows its template.
pub(crate) async fn save(
    tx: &mut Conn,
    before: &Template,
    after: &Template,
    now: Timestamp,
) -> Result<()> {
    templates::update(tx, after).await?;
    let (campaign, claimables) = (Campaign::Drop(after.id), [after.id.into()]);
    match (before.state, after.state) {
        _ if !after.spec.is_draw() => Ok(()),
        (_, State::Draft) => Ok(()),
        (State::Draft, _) => draws::announce(tx, campaign, &claimables).await,
        (_, State::Ended) => {
            draws::call_off(tx, campaign, &claimables, before.phase(now) == Phase::Closed).await
        }
        _ => draws::wake(tx, campaign).await,
    }
}

/// After the commit.
pub(crate) async fn forget(engine: &Engine, id: TemplateId) {
    templates::forget(engine, id).await;
    stock::forget(engine, id);
    drops::forget_lists(engine);
}
