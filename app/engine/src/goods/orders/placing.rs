//! Places orders for one offer, under its sale's lock.

use std::collections::HashMap;

use dibs_domain::{
    code::CouponCode,
    id::{AccountId, OrderId},
    order::{Order, Status},
    sale::{Offer, Sale, State},
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::{SignedDuration, Timestamp};
use sqlx::Row;

use super::{events, store};
use crate::{
    goods::sales::{self, LockedSale, PublishedOffer},
    notify::webhooks::Topic,
    stock::{self, Availability, TicketId},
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
            total: offer.price * i64::from(quantity),
            state: Status::Unpaid,
            created_at: now,
            expires_at: now + SignedDuration::from_secs(sale.pay_within_seconds.into()),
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

/// Reads the offer's remaining stock, the allowances of `accounts` and which of `tickets` have
/// already won. It uses one statement, so all three are from the same moment.
pub async fn availability(
    conn: &mut Conn,
    (sale, offer): (&Sale, &Offer),
    accounts: &[AccountId],
    tickets: &[TicketId],
) -> Result<Availability> {
    let rows = Sql::new("SELECT 'stock' AS kind, x'' AS ticket, 0 AS id, total - issued AS remaining, \
        0 AS units_of_offer, 0 AS units_of_sale FROM stock WHERE id = ")
        .value(offer.id.0)
        .then(" UNION ALL SELECT 'ticket', ticket, id, 0, 0, 0 FROM orders FORCE INDEX (by_ticket) WHERE ticket")
        .among(tickets)
        .then(" UNION ALL SELECT 'buyer', x'', account_id, 0, SUM(quantity * (offer_id = ")
        .value(offer.id.0)
        .then(")), SUM(quantity) FROM orders FORCE INDEX (by_buyer) WHERE state IN ('unpaid', 'paid') AND sale_id = ")
        .value(sale.id.0)
        .then(" AND account_id")
        .among(accounts.iter().map(|account| account.0))
        .then(" GROUP BY account_id")
        .fetch(conn)
        .await?;
    let allowances =
        accounts.iter().map(|account| (*account, sale.allowance(offer, 0, 0))).collect();
    let mut availability = Availability { remaining: 0, allowances, used_tickets: HashMap::new() };
    for row in rows {
        match row.text("kind")? {
            "stock" => availability.remaining = row.number("remaining")?,
            "ticket" => {
                let ticket =
                    row.try_get::<&[u8], _>("ticket")?.try_into().map_err(Error::failed)?;
                availability.used_tickets.insert(ticket, row.number("id")?);
            }
            _ => {
                let left = sale.allowance(
                    offer,
                    row.number("units_of_offer")?,
                    row.number("units_of_sale")?,
                );
                availability.allowances.insert(AccountId(row.number("id")?), left);
            }
        }
    }
    Ok(availability)
}
