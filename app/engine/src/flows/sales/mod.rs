//! A merchant's work on flash sales: drafting, publishing and cancelling.

mod ending;
pub(crate) mod floor;
mod reads;

use std::collections::HashMap;

use dibs_domain::{
    id::{Campaign, SaleId},
    refusal::{Code, Reason},
    sale::{Sale, SaleInput, State},
};

pub(crate) use self::ending::{end_due, end_if_drawn};
pub use self::reads::{
    Glance, SaleView, get, glance, list, listed, nearest_offer, of_offer, public,
};
pub(crate) use self::reads::{Memory, memory};
use self::{
    ending::{claimables, close, commit},
    floor::Floor,
};
use crate::{
    Engine, Event, ManagerAuth, Result,
    flows::draws,
    mechanisms::{
        db::{self, Conn, Tx},
        idempotency,
    },
    owners::{activity, products, public_ids, sales, stock},
};

/// Makes a draft, or with `publish`, a published sale or nothing at all.
pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &SaleInput,
    publish: bool,
    key: Option<&str>,
) -> Result<SaleView> {
    let ([id, entry], offers) =
        (engine.ids.array().await?, engine.ids.take(input.offers()?.len()).await?);
    public_ids::record_ahead(engine, &[&[id], &offers[..]].concat()).await?;
    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, auth.shop().id.0, key, input, id).await? {
        drop(tx);
        return get(engine, auth, SaleId(first)).await;
    }
    let sale = draft(&mut tx, auth, (SaleId(id), &offers), input).await?;
    finish(engine, auth, tx, entry, sale, publish).await
}

/// Replaces a draft, and may publish it in the same step. Its offers get new ids.
pub async fn edit(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SaleId,
    input: &SaleInput,
    publish: bool,
) -> Result<SaleView> {
    get(engine, auth, id).await?;
    let ([entry], offers) =
        (engine.ids.array().await?, engine.ids.take(input.offers()?.len()).await?);
    public_ids::record_ahead(engine, &offers).await?;
    let mut tx = engine.db.begin().await?;
    if sales::lock(&mut tx, id).await?.state != State::Draft {
        return Err(Code::Conflict.because(Reason::FixedOncePublished).into());
    }
    let sale = draft(&mut tx, auth, (id, &offers), input).await?;
    finish(engine, auth, tx, entry, sale, publish).await
}

/// Sets its offers' stock aside, all or none. Asking again changes nothing.
pub async fn publish(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (tx, entry, sale) = begin(engine, auth, id, key, "publish").await?;
    match sale.as_ref().map(|sale| sale.state) {
        Some(State::Cancelled) => Err(Code::Conflict.because(Reason::AlreadyEnded).into()),
        _ => match sale.filter(|sale| sale.state == State::Draft) {
            Some(draft) => finish(engine, auth, tx, entry, draft, true).await,
            None => unchanged(engine, auth, tx, id).await,
        },
    }
}

/// What is unsold goes back. Orders that were placed stand, and can still be paid.
pub async fn cancel(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (mut tx, entry, sale) = begin(engine, auth, id, key, "cancel").await?;
    let Some(sale) = sale.filter(|sale| matches!(sale.state, State::Draft | State::Published))
    else {
        return unchanged(engine, auth, tx, id).await;
    };
    if sale.is_draw() && sale.state == State::Published {
        let has_closed = db::now(&mut tx).await? >= sale.closes_at;
        draws::call_off(&mut tx, Campaign::Sale(id), &claimables(&sale), has_closed).await?;
    }
    activity::record(&mut tx, entry, auth, None, Event::SaleCancelled { name: sale.name.clone() })?;
    close(engine, tx, sale, State::Cancelled).await?;
    get(engine, auth, id).await
}

/// The sale under its lock, unless the key says that this has been done.
async fn begin(
    engine: &Engine,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
    verb: &str,
) -> Result<(Tx, u64, Option<Sale>)> {
    get(engine, auth, id).await?;
    let ([entry], mut tx) = (engine.ids.array().await?, engine.db.begin().await?);
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, verb), id.0).await?.is_some() {
        return Ok((tx, entry, None));
    }
    sales::lock(&mut tx, id).await?;
    let sale = sales::get(&mut tx, id).await?;
    Ok((tx, entry, Some(sale)))
}

async fn unchanged(engine: &Engine, auth: &ManagerAuth, tx: Tx, id: SaleId) -> Result<SaleView> {
    tx.commit().await?;
    get(engine, auth, id).await
}

async fn draft(
    tx: &mut Conn,
    auth: &ManagerAuth,
    ids: (SaleId, &[u64]),
    input: &SaleInput,
) -> Result<Sale> {
    let skus: Vec<&str> = input.offers.iter().map(|offer| offer.sku.trim()).collect();
    let found = products::by_skus(tx, auth.shop().id, &skus).await?;
    let by_sku: HashMap<String, _> =
        found.into_iter().map(|(product, _)| (product.sku.clone(), product)).collect();
    let sale = Sale::new(ids, auth.shop(), input, |sku| by_sku.get(sku).cloned())?;
    sales::save_draft(tx, &sale).await.map(|()| sale)
}

async fn finish(
    engine: &Engine,
    auth: &ManagerAuth,
    mut tx: Tx,
    entry: u64,
    sale: Sale,
    publish: bool,
) -> Result<SaleView> {
    let (id, name) = (sale.id, sale.name.clone());
    if sale.closes_at <= engine.now() {
        return Err(Reason::InThePast.at("closes_at").into());
    }
    if !publish {
        activity::record(&mut tx, entry, auth, None, Event::SaleDrafted { name })?;
        return unchanged(engine, auth, tx, id).await;
    }
    // Nothing but the draft is locked yet, and its ids can no longer change.
    public_ids::wait_until_known().await;
    activity::record(&mut tx, entry, auth, None, Event::SalePublished { name })?;
    for offer in &sale.offers {
        stock::insert(&mut tx, offer.id, 0).await?;
    }
    let mut floor = Floor::lock(&mut tx, sale).await?;
    floor.set_aside()?;
    floor.sale.state = State::Published;
    if floor.sale.is_draw() {
        draws::announce(&mut tx, Campaign::Sale(id), &claimables(&floor.sale)).await?;
    }
    commit(engine, tx, &floor).await?;
    get(engine, auth, id).await
}
