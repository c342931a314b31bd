//! Places orders for one offer, under its sale's lock.

use dibs_domain::{
    code::CouponCode,
    id::{AccountId, OrderId},
    order::{Order, Status},
    sale::{Sale, State},
    time_to_pay,
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::{events, store};
use crate::{
    goods::sales::{self, LockedSale, PublishedOffer},
    notify::webhooks::Topic,
    stock::{self, TicketId},
};

/// An offer whose sale is locked, and the orders that have been placed in memory so far.
///
/// The sale's times and the offer's price come from the cache. They cannot be stale, since
/// publishing fixes them for good. Only the sale's state can change, and that is read under the
/// lock.
pub struct Placing {
    offer: PublishedOffer,
    lock: LockedSale,
    placed: Vec<(Order, TicketId)>,
}

impl Placing {
    /// Takes the sale's lock and not the offer's, since a limit may span the sale's offers.
    pub async fn lock(tx: &mut Tx, offer: &PublishedOffer) -> Result<Self> {
        let lock = sales::lock(tx, offer.sale().id).await?;
        Ok(Self { offer: offer.clone(), lock, placed: Vec::new() })
    }

    pub fn sale(&self) -> &Sale {
        self.offer.sale()
    }

    /// Returns MySQL's time, read after the lock was taken.
    pub fn now(&self) -> Timestamp {
        self.lock.now
    }

    /// Says whether the sale has neither ended nor been cancelled.
    pub fn is_published(&self) -> bool {
        self.lock.state == State::Published
    }

    pub fn is_shop_suspended(&self) -> bool {
        self.lock.is_shop_suspended
    }

    /// Places an order. The caller has checked the stock and the buyer's allowance.
    pub fn place(
        &mut self,
        id: OrderId,
        buyer: AccountId,
        quantity: u32,
        ticket: TicketId,
    ) -> Order {
        let (sale, offer, now) = (self.sale(), self.offer.offer(), self.now());
        let order = Order {
            id,
            sale: sale.id,
            offer: offer.id,
            buyer,
            code: CouponCode::random(),
            quantity,
            total: offer.price * i64::from(quantity) + sale.delivery.fee(),
            state: Status::Unpaid,
            created_at: now,
            updated_at: now,
            expires_at: time_to_pay::latest_deadline(sale, now),
            payment: None,
            fulfilment: None,
        };
        self.placed.push((order.clone(), ticket));
        order
    }

    /// Writes the orders and the stock that they take. The caller then commits.
    pub async fn write(self, tx: &mut Tx) -> Result<()> {
        let placed = Vec::from_iter(self.placed.iter().map(|(order, _)| order));
        if !placed.is_empty() {
            store::insert(tx, &self.lock, self.sale().shop, &self.placed);
            stock::take(
                tx,
                &self.lock,
                self.offer.offer().id,
                placed.iter().map(|order| order.quantity).sum(),
            );
        }
        if !self.lock.has_webhooks {
            return Ok(());
        }
        events::announce(tx, self.sale(), Topic::OrderCreated, &placed, self.now()).await
    }
}
