//! The end of a sale, when what it has not sold goes back to its products.

use dibs_domain::{
    id::{SaleId, StockId},
    sale::{Sale, State},
};

use super::floor::Floor;
use crate::{
    Engine, Result,
    mechanisms::db::Tx,
    owners::{draws, orders, sales, stock},
};

/// Gives back what the sales that have closed did not sell.
pub(crate) async fn end_due(engine: &Engine) -> Result<()> {
    let closed = sales::closed(&mut *engine.db.conn().await?).await?;
    for id in closed {
        let mut tx = engine.db.begin().await?;
        if sales::lock(&mut tx, id).await?.state == State::Published {
            let sale = sales::get(&mut tx, id).await?;
            close(engine, tx, sale, State::Ended).await?;
        }
    }
    Ok(())
}

/// A draw's sale lasts for as long as a unit may still pass down the line.
pub(crate) async fn end_if_drawn(engine: &Engine, id: SaleId) -> Result<()> {
    let mut tx = engine.db.begin().await?;
    if sales::lock(&mut tx, id).await?.state != State::Published
        || orders::has_unpaid(&mut tx, id).await?
    {
        return Ok(());
    }
    let sale = sales::get(&mut tx, id).await?;
    let stocks = stock::many(&mut tx, claimables(&sale)).await?;
    let is_over = |draw: &draws::Draw| {
        draw.state == draws::State::Drawn && draw.waiting().min(stocks[&draw.id].remaining()) == 0
    };
    match draws::many(&mut tx, &claimables(&sale)).await?.iter().all(is_over) {
        true => close(engine, tx, sale, State::Ended).await,
        false => Ok(()),
    }
}

pub(super) fn claimables(sale: &Sale) -> Vec<StockId> {
    sale.offers.iter().map(|offer| offer.id.into()).collect()
}

pub(super) async fn close(engine: &Engine, mut tx: Tx, sale: Sale, state: State) -> Result<()> {
    // A draft has set nothing aside.
    let offers = if sale.state == State::Published { sale.offers } else { Vec::new() };
    let mut floor = Floor::lock(&mut tx, Sale { state, offers, ..sale }).await?;
    floor.return_unsold();
    commit(engine, tx, &floor).await
}

pub(super) async fn commit(engine: &Engine, mut tx: Tx, floor: &Floor) -> Result<()> {
    sales::set_state(&mut tx, &floor.sale).await?;
    floor.commit(engine, tx).await?;
    sales::forget(engine, floor.sale.id).await;
    engine.timeline.forget_all();
    Ok(())
}
