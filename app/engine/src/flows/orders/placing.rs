//! An offer as a claimable, whose prizes are orders.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{
    code::CouponCode,
    draw::Allocation,
    guards::Guards,
    id::{AccountId, OfferId, OrderId, ShopId, StockId},
    order::{Order, Status},
    refusal::Code,
    sale::{Offer, Sale, State},
    template::Phase,
};
use jiff::{SignedDuration, Timestamp};
use sqlx::Row;
use tokio::sync::OwnedMutexGuard;

use crate::{
    Engine, Error, Result,
    flows::{
        claims::claimable::{Books, Claim, Claimable, Open},
        webhooks::Topic,
    },
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
    owners::{
        coupons::TicketId,
        orders, public_ids,
        sales::{self, Locked, Published},
        stock,
    },
};

#[derive(Clone)]
pub struct ClaimableOffer(Arc<Published>, usize);

pub struct Placing {
    claimable: ClaimableOffer,
    locked: Locked,
    placed: Vec<(Order, TicketId)>,
}

impl ClaimableOffer {
    fn parts(&self) -> (&Sale, &Offer) {
        (&self.0.sale, &self.0.sale.offers[self.1])
    }
}

impl Claimable for ClaimableOffer {
    type Open = Placing;

    async fn find(engine: &Engine, id: StockId) -> Result<Self> {
        public_ids::require(engine, id.0).await?;
        sales::of_offer(engine, OfferId(id.0)).await.map(|(sale, place)| Self(sale, place))
    }

    fn phase(&self, now: Timestamp) -> Phase {
        self.0.sale.phase(now)
    }

    fn shop(&self) -> ShopId {
        self.0.sale.shop
    }

    fn per_person(&self) -> u32 {
        self.0.sale.allowance(self.parts().1, 0, 0)
    }

    fn allocation(&self) -> Allocation {
        self.0.sale.allocation
    }

    fn guards(&self) -> Guards {
        self.0.sale.guards
    }

    fn opens_at(&self) -> Option<Timestamp> {
        Some(self.0.sale.opens_at)
    }

    fn drop_code(&self) -> [u8; 16] {
        self.0.drop_code
    }

    async fn read(&self, conn: &mut Conn, claims: &[Claim]) -> Result<Books> {
        let (accounts, tickets): (Vec<_>, Vec<_>) =
            claims.iter().map(|c| (c.ticket.account, c.ticket.id)).unzip();
        books(conn, self.parts(), &accounts, &tickets).await
    }

    async fn turn(&self, engine: &Engine) -> Result<Option<OwnedMutexGuard<()>>> {
        sales::turn(engine, self.0.sale.id).await.map(Some)
    }

    /// The sale's lock and not the offer's, since a limit may span its offers.
    async fn lock(&self, tx: &mut Conn, claims: &[Claim]) -> Result<(Placing, Books)> {
        let locked = sales::lock(tx, self.0.sale.id).await?;
        let books = self.read(tx, claims).await?;
        Ok((Placing { claimable: self.clone(), locked, placed: Vec::new() }, books))
    }

    async fn prizes(conn: &mut Conn, ids: Vec<u64>) -> Result<HashMap<u64, Order>> {
        let found = orders::by_ids(conn, &Vec::from_iter(ids.into_iter().map(OrderId))).await?;
        Ok(found.into_iter().map(|order| (order.id.0, order)).collect())
    }

    /// Orders are never cached.
    async fn forget(&self, _: &Engine, _: &[AccountId]) {}
}

impl Open for Placing {
    type Prize = Order;

    fn now(&self) -> Timestamp {
        self.locked.now
    }

    fn phase(&self) -> Phase {
        if self.locked.state == State::Published {
            self.claimable.phase(self.locked.now)
        } else {
            Phase::Closed
        }
    }

    fn closes_at(&self) -> Option<Timestamp> {
        Some(self.claimable.0.sale.closes_at)
    }

    fn can_award(&self) -> bool {
        self.locked.state == State::Published
    }

    fn grant(&mut self, id: u64, Claim { ticket, quantity }: &Claim) -> Result<Order, Code> {
        let (sale, offer) = self.claimable.parts();
        let order = Order {
            id: OrderId(id),
            sale: sale.id,
            offer: offer.id,
            buyer: ticket.account,
            code: CouponCode::random(),
            quantity: *quantity,
            total: offer.price * i64::from(*quantity),
            state: Status::Unpaid,
            created_at: self.locked.now,
            expires_at: self.locked.now + SignedDuration::from_secs(sale.pay_within_seconds.into()),
            payment: None,
            collected_at: None,
        };
        self.placed.push((order.clone(), ticket.id));
        Ok(order)
    }

    async fn write(self, tx: &mut Conn) -> Result<()> {
        let ((sale, offer), placed) =
            (self.claimable.parts(), Vec::from_iter(self.placed.iter().map(|(order, _)| order)));
        if !placed.is_empty() {
            orders::insert(tx, sale.shop, &self.placed);
            stock::take(tx, offer.id, placed.iter().map(|order| order.quantity).sum());
        }
        if !self.locked.has_webhooks {
            return Ok(());
        }
        super::announce(tx, sale, Topic::OrderCreated, &placed, self.locked.now).await
    }
}

/// In one statement.
pub(super) async fn books(
    conn: &mut Conn,
    (sale, offer): (&Sale, &Offer),
    accounts: &[AccountId],
    tickets: &[TicketId],
) -> Result<Books> {
    let rows = Sql::new("SELECT 'stock' AS kind, x'' AS ticket, 0 AS id, total - issued AS a, 0 AS b FROM stock WHERE id = ")
        .value(offer.id.0)
        .then(" UNION ALL SELECT 'ticket', ticket, id, 0, 0 FROM orders FORCE INDEX (by_ticket) WHERE ticket")
        .among(tickets)
        .then(" UNION ALL SELECT 'buyer', x'', account_id, SUM(quantity * (offer_id = ")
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
    let mut books = Books { remaining: 0, allowances, used_tickets: HashMap::new() };
    for row in rows {
        match row.text("kind")? {
            "stock" => books.remaining = row.number("a")?,
            "ticket" => {
                let ticket =
                    row.try_get::<&[u8], _>("ticket")?.try_into().map_err(Error::failed)?;
                books.used_tickets.insert(ticket, row.number("id")?);
            }
            _ => {
                let left = sale.allowance(offer, row.number("a")?, row.number("b")?);
                books.allowances.insert(AccountId(row.number("id")?), left);
            }
        }
    }
    Ok(books)
}
