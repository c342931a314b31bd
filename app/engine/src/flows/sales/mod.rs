//! A merchant's work on flash sales: drafting, publishing, cancelling, and their end by the clock.

pub(crate) mod floor;
mod reads;

use std::collections::HashMap;

use dibs_domain::{
    id::SaleId,
    refusal::{Code, Reason},
    sale::{Sale, SaleInput, State},
};

use self::floor::Floor;
pub(crate) use self::reads::{Memory, memory};
pub use self::reads::{SaleView, get, list, listed, nearest_offer, of_offer, offer_stock, public};
use crate::{
    Access, Engine, Event, Result,
    mechanisms::{
        db::{Conn, Tx},
        idempotency,
    },
    owners::{activity, products, public_ids, sales, stock},
};

/// Makes a draft, or with `publish`, a published sale or nothing at all.
pub async fn create(
    engine: &Engine,
    access: &Access,
    input: &SaleInput,
    publish: bool,
    key: Option<&str>,
) -> Result<SaleView> {
    let ([id, entry], offers) =
        (engine.ids.array().await?, engine.ids.take(input.offers()?.len()).await?);
    record_ids(engine, &[&[id], &offers[..]].concat()).await?;
    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, access.shop().id.0, key, input, id).await? {
        drop(tx);
        return get(engine, access, SaleId(first)).await;
    }
    let sale = draft(&mut tx, access, (SaleId(id), &offers), input).await?;
    finish(engine, access, tx, entry, sale, publish).await
}

/// Replaces a draft, and may publish it in the same step. Its offers get new ids.
pub async fn edit(
    engine: &Engine,
    access: &Access,
    id: SaleId,
    input: &SaleInput,
    publish: bool,
) -> Result<SaleView> {
    get(engine, access, id).await?;
    let ([entry], offers) =
        (engine.ids.array().await?, engine.ids.take(input.offers()?.len()).await?);
    record_ids(engine, &offers).await?;
    let mut tx = engine.db.begin().await?;
    if sales::lock(&mut tx, id).await? != State::Draft {
        return Err(Code::Conflict.because(Reason::FixedOncePublished).into());
    }
    let sale = draft(&mut tx, access, (id, &offers), input).await?;
    finish(engine, access, tx, entry, sale, publish).await
}

/// Sets its offers' stock aside, all or none. Asking again changes nothing.
pub async fn publish(
    engine: &Engine,
    access: &Access,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (tx, entry, sale) = begin(engine, access, id, key, "publish").await?;
    match sale.as_ref().map(|sale| sale.state) {
        Some(State::Cancelled) => Err(Code::Conflict.because(Reason::AlreadyEnded).into()),
        _ => match sale.filter(|sale| sale.state == State::Draft) {
            Some(draft) => finish(engine, access, tx, entry, draft, true).await,
            None => unchanged(engine, access, tx, id).await,
        },
    }
}

/// What is unsold goes back. Orders that were placed stand, and can still be paid.
pub async fn cancel(
    engine: &Engine,
    access: &Access,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (mut tx, entry, sale) = begin(engine, access, id, key, "cancel").await?;
    let Some(sale) = sale.filter(|sale| matches!(sale.state, State::Draft | State::Published))
    else {
        return unchanged(engine, access, tx, id).await;
    };
    activity::record(
        &mut tx,
        entry,
        access,
        None,
        Event::SaleCancelled { name: sale.name.clone() },
    )
    .await?;
    close(engine, tx, sale, State::Cancelled).await?;
    get(engine, access, id).await
}

/// Gives back what the sales that have closed did not sell.
pub(crate) async fn end_due(engine: &Engine) -> Result<()> {
    let closed = sales::closed(&mut *engine.db.conn().await?).await?;
    for id in closed {
        let mut tx = engine.db.begin().await?;
        if sales::lock(&mut tx, id).await? == State::Published {
            let sale = sales::get(&mut tx, id).await?;
            close(engine, tx, sale, State::Ended).await?;
        }
    }
    Ok(())
}

/// The sale under its lock, unless the key says that this has been done.
async fn begin(
    engine: &Engine,
    access: &Access,
    id: SaleId,
    key: Option<&str>,
    verb: &str,
) -> Result<(Tx, u64, Option<Sale>)> {
    get(engine, access, id).await?;
    let ([entry], mut tx) = (engine.ids.array().await?, engine.db.begin().await?);
    if idempotency::earlier(&mut tx, access.shop().id.0, key, &(id, verb), id.0).await?.is_some() {
        return Ok((tx, entry, None));
    }
    sales::lock(&mut tx, id).await?;
    let sale = sales::get(&mut tx, id).await?;
    Ok((tx, entry, Some(sale)))
}

async fn unchanged(engine: &Engine, access: &Access, tx: Tx, id: SaleId) -> Result<SaleView> {
    tx.commit().await?;
    get(engine, access, id).await
}

/// Ahead of the sale's own transaction, which may also publish it.
async fn record_ids(engine: &Engine, ids: &[u64]) -> Result<()> {
    let mut tx = engine.db.begin().await?;
    public_ids::record(&mut tx, ids).await?;
    tx.commit().await
}

async fn draft(
    tx: &mut Conn,
    access: &Access,
    ids: (SaleId, &[u64]),
    input: &SaleInput,
) -> Result<Sale> {
    let skus: Vec<&str> = input.offers.iter().map(|offer| offer.sku.trim()).collect();
    let found = products::by_skus(tx, access.shop().id, &skus).await?;
    let by_sku: HashMap<String, _> =
        found.into_iter().map(|(product, _)| (product.sku.clone(), product)).collect();
    let sale = Sale::new(ids, access.shop(), input, |sku| by_sku.get(sku).cloned())?;
    sales::save_draft(tx, &sale).await.map(|()| sale)
}

async fn finish(
    engine: &Engine,
    access: &Access,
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
        activity::record(&mut tx, entry, access, None, Event::SaleDrafted { name }).await?;
        return unchanged(engine, access, tx, id).await;
    }
    // Nothing but the draft is locked yet, and its ids can no longer change.
    public_ids::wait_until_known().await;
    activity::record(&mut tx, entry, access, None, Event::SalePublished { name }).await?;
    for offer in &sale.offers {
        stock::insert(&mut tx, offer.id, 0).await?;
    }
    let mut floor = Floor::lock(&mut tx, sale).await?;
    floor.set_aside()?;
    floor.sale.state = State::Published;
    commit(engine, tx, &floor).await?;
    get(engine, access, id).await
}

async fn close(engine: &Engine, mut tx: Tx, sale: Sale, state: State) -> Result<()> {
    // A draft has set nothing aside.
    let offers = if sale.state == State::Published { sale.offers } else { Vec::new() };
    let mut floor = Floor::lock(&mut tx, Sale { state, offers, ..sale }).await?;
    floor.return_unsold();
    commit(engine, tx, &floor).await
}

async fn commit(engine: &Engine, mut tx: Tx, floor: &Floor) -> Result<()> {
    sales::set_state(&mut tx, &floor.sale).await?;
    floor.commit(engine, tx).await?;
    sales::forget(engine, floor.sale.id).await;
    engine.timeline.forget_all();
    Ok(())
}
