//! Moves stock between a sale's offers and their products, under the sale's lock.

use dibs_domain::{
    id::OfferId,
    product::MovementKind,
    refusal::{Code, Reason},
    sale::{Sale, State},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::store::{self, LockedSale};
use crate::stock::LockedStockRows;

/// A locked sale with its locked stock rows. Changes stay in memory until [`Self::commit`].
pub struct SaleStock {
    pub lock: LockedSale,
    pub sale: Sale,
    /// MySQL's time, read after the locks were taken.
    pub now: Timestamp,
    stock_rows: LockedStockRows,
}

impl SaleStock {
    /// Locks the stock rows of the sale's offers. Unless `sale.state` is published it first locks
    /// those of their products, since units may then move between the two. A caller that is ending
    /// the sale therefore passes it with its final state.
    pub async fn lock(tx: &mut Tx, lock: LockedSale, mut sale: Sale) -> Result<Self> {
        let mut stock_rows = LockedStockRows::default();
        if sale.state != State::Published {
            store::refresh_offer_stocks(tx, &mut sale).await?;
            stock_rows
                .lock(tx, sale.offers.iter().map(|offer| offer.product.id.into()).collect())
                .await?;
        }
        let now =
            stock_rows.lock(tx, sale.offers.iter().map(|offer| offer.id.into()).collect()).await?;
        Ok(Self { lock, sale, now, stock_rows })
    }

    /// Moves each offer's stock out of its product, for a draft that is being published. It refuses
    /// if any product is short, and the caller must then not commit.
    pub fn set_aside(&mut self) -> Result<()> {
        for (index, offer) in self.sale.offers.iter().enumerate() {
            let available = self.stock_rows.stock(offer.product.id).remaining();
            if offer.stock > available {
                let refusal =
                    Code::SoldOut.because(Reason::NotEnoughStock { count: available.into() });
                return Err(refusal.at(&format!("offers[{index}].stock")).into());
            }
            self.stock_rows.apply(
                offer.product.id,
                MovementKind::SetAside,
                offer.stock,
                &self.sale.name,
            );
            self.stock_rows.offer(offer.id).total = offer.stock;
        }
        Ok(())
    }

    /// Returns each offer's unsold units to its product, for a sale that is over.
    pub fn return_unsold(&mut self) {
        for offer in &self.sale.offers {
            let unsold = self.stock_rows.stock(offer.id).remaining();
            if unsold > 0 {
                self.stock_rows.offer(offer.id).total -= unsold;
                self.stock_rows.apply(
                    offer.product.id,
                    MovementKind::Unsold,
                    unsold,
                    &self.sale.name,
                );
            }
        }
    }

    /// Returns an order's units to its offer, and on to the product if the sale is over.
    pub fn release(&mut self, offer: OfferId, quantity: u32) {
        self.stock_rows.offer(offer).issued -= quantity;
        if self.sale.state != State::Published {
            self.return_unsold();
        }
    }

    /// Takes released units again for a late payment, and returns `false` if they are no longer
    /// free. After the sale has ended they come from the product, but an offer still never sells
    /// more than its own stock.
    pub fn take(&mut self, offer: OfferId, quantity: u32) -> bool {
        let sold = self.stock_rows.stock(offer).issued + quantity;
        // While the sale runs, the stock row is the only bound: `offer.stock` may predate a restock.
        let is_running = self.sale.state == State::Published;
        let Some(product) = self
            .sale
            .offer(offer)
            .filter(|offer| is_running || sold <= offer.stock)
            .map(|offer| offer.product.id)
        else {
            return false;
        };
        if !is_running && self.stock_rows.stock(product).remaining() >= quantity {
            self.stock_rows.apply(product, MovementKind::SetAside, quantity, &self.sale.name);
            self.stock_rows.offer(offer).total += quantity;
        }
        let is_free = self.stock_rows.stock(offer).remaining() >= quantity;
        self.stock_rows.offer(offer).issued += if is_free { quantity } else { 0 };
        is_free
    }

    /// Writes the stock rows and their movements, and commits.
    pub async fn commit(&self, mut tx: Tx) -> Result<()> {
        self.stock_rows.write(&mut tx, self.now);
        tx.commit().await
    }
}
