//! Ends sales, and returns their unsold stock to the products.

use dibs_domain::{
    id::{SaleId, StockId},
    sale::{Sale, State},
};
use dibs_infra::{Result, db::Tx};

use super::{
    sale_stock::SaleStock,
    store::{self, LockedSale},
};
use crate::{
    draw_state::{self, Draw},
    goods::{GoodsContext, orders},
    stock,
};

/// Ends the sales whose closing time has passed. Draws are left to [`end_if_drawn`].
pub async fn end_due(cx: &GoodsContext) -> Result<()> {
    let closed = store::closed(&mut *cx.infra.db.conn().await?).await?;
    for id in closed {
        let mut tx = cx.infra.db.begin().await?;
        let lock = store::lock(&mut tx, id).await?;
        if lock.state == State::Published {
            let sale = store::get(&mut tx, id).await?;
            close(tx, lock, sale, State::Ended).await?;
        }
    }
    Ok(())
}

/// Ends a draw's sale once no unit can pass to another entrant: no order is unpaid, and each offer
/// has been drawn and has run out of stock or of waiting entrants. A sale that ships also waits for
/// the parcels of each offer that has a line, since a shop checks addresses after they are paid for.
pub async fn end_if_drawn(cx: &GoodsContext, id: SaleId) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, id).await?;
    if lock.state != State::Published || orders::has_unpaid(&mut tx, id).await? {
        return Ok(());
    }
    let sale = store::get(&mut tx, id).await?;
    let stocks = stock::many(&mut tx, claimables(&sale)).await?;
    let is_over = |draw: &Draw| {
        draw.state == draw_state::State::Drawn
            && draw.waiting().min(stocks[&draw.id].remaining()) == 0
    };
    let draws = draw_state::many(&mut tx, &claimables(&sale)).await?;
    if !draws.iter().all(is_over) {
        return Ok(());
    }
    let with_a_line = Vec::from_iter(draws.iter().filter(|it| it.waiting() > 0).map(|it| it.id));
    if sale.delivery.is_shipping() && orders::has_unfulfilled(&mut tx, id, &with_a_line).await? {
        return Ok(());
    }
    close(tx, lock, sale, State::Ended).await
}

/// Returns the stock ids of the sale's offers.
pub fn claimables(sale: &Sale) -> Vec<StockId> {
    sale.offers.iter().map(|offer| offer.id.into()).collect()
}

/// Moves a sale to its final `state`, returns its unsold stock to the products and commits.
pub async fn close(mut tx: Tx, lock: LockedSale, sale: Sale, state: State) -> Result<()> {
    // A draft has set nothing aside.
    let offers = if sale.state == State::Published { sale.offers } else { Vec::new() };
    let mut sale_stock = SaleStock::lock(&mut tx, lock, Sale { state, offers, ..sale }).await?;
    sale_stock.return_unsold();
    commit(tx, &sale_stock).await
}

/// Writes the sale's state and its stock, and commits.
pub async fn commit(mut tx: Tx, sale_stock: &SaleStock) -> Result<()> {
    store::set_state(&mut tx, &sale_stock.lock, &sale_stock.sale).await?;
    sale_stock.commit(tx).await
}
