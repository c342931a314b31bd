//! One batch of changes to a sale's orders. They are decided one after another under the sale's
//! lock, so a payment and an expiry have one outcome between them.

use std::collections::{BTreeSet, HashMap};

use dibs_domain::{
    id::{Campaign, OrderId, SaleId},
    order::{Order, Payment, Status},
    reference::Reference,
    refusal::{Code, Reason},
    sale::{Sale, State},
};
use serde::Serialize;

use super::placing;
use crate::{
    Engine, Event, Result, StaffAuth,
    flows::{draws, sales::floor::Floor, webhooks::Topic},
    mechanisms::{batcher, db::Conn, idempotency::Keys},
    owners::{self, activity, orders, sales},
};

pub struct Change {
    pub order: OrderId,
    pub verb: Verb,
    /// `None` for the buyer, and for the clock.
    pub by: Option<StaffAuth>,
    /// Its `Idempotency-Key`.
    pub key: Option<String>,
}

#[derive(Serialize)]
pub enum Verb {
    Pay(Reference),
    Cancel,
    Refund,
    Collect,
    Lapse,
}

const TOPICS: [(Status, Topic); 4] = [
    (Status::Paid, Topic::OrderPaid),
    (Status::Cancelled, Topic::OrderCancelled),
    (Status::Expired, Topic::OrderExpired),
    (Status::Refunded, Topic::OrderRefunded),
];

struct Batch {
    floor: Floor,
    orders: HashMap<OrderId, Order>,
    unsaved: BTreeSet<OrderId>,
    /// Each order as each change left it.
    history: Vec<Order>,
}

pub async fn run(engine: Engine, sale: SaleId, changes: Vec<Change>) -> Result<Vec<Result<Order>>> {
    let (cached, entries) =
        (sales::published(&engine, sale).await?, engine.ids.take(changes.len()).await?);
    let mut tx = engine.db.begin().await?;
    let locked = sales::lock(&mut tx, sale).await?;
    let sale = Sale { state: locked.state, ..cached.sale.clone() };
    let found =
        orders::by_ids(&mut tx, &Vec::from_iter(changes.iter().map(|change| change.order))).await?;
    let mut batch = Batch {
        floor: Floor::lock(&mut tx, sale).await?,
        orders: found.into_iter().map(|order| (order.id, order)).collect(),
        unsaved: BTreeSet::new(),
        history: Vec::new(),
    };
    let keyed = changes.iter().map(|it| (it.key.as_deref(), (it.order, &it.verb))).collect();
    let mut keys = Keys::reserve(&mut tx, batch.floor.sale.shop.0, keyed).await?;
    let mut outcomes = Vec::new();
    for (place, (change, entry)) in changes.iter().zip(entries).enumerate() {
        let outcome = match keys.is_repeat(place) {
            Ok(false) => batch.decide(&mut tx, change, entry).await.map(|()| keys.spend(place)),
            repeat => repeat.map(drop),
        };
        outcomes.push(batcher::alone(outcome)?.and_then(|()| batch.order(change.order)));
    }
    keys.write(&mut tx);
    batch.save(&mut tx);
    let Floor { sale, now, .. } = &batch.floor;
    for (state, topic) in TOPICS.into_iter().filter(|_| locked.has_webhooks) {
        let orders: Vec<&Order> =
            batch.history.iter().filter(|order| order.state == state).collect();
        super::announce(&mut tx, sale, topic, &orders, *now).await?;
    }
    if sale.is_draw() && !batch.history.is_empty() {
        draws::wake(&mut tx, Campaign::Sale(sale.id)).await?;
    }
    batch.floor.commit(&engine, tx).await?;
    Ok(outcomes)
}

impl Batch {
    async fn decide(&mut self, tx: &mut Conn, change: &Change, entry: u64) -> Result<()> {
        let (order, now) = (self.order(change.order)?, self.floor.now);
        let conflict = |reason| Err(Code::Conflict.because(reason).into());
        let mut payment = order.payment.clone();
        let state = match (&change.verb, order.status(now)) {
            (Verb::Pay(reference), Status::Unpaid | Status::Expired) => {
                if !order.has_units() {
                    self.take_again(tx, &order).await?;
                }
                let cashier = change.by.as_ref().and_then(|auth| auth.actor().account());
                payment = Some(Payment { reference: reference.clone(), time: now, cashier });
                Status::Paid
            }
            (Verb::Pay(_), Status::Cancelled) => return conflict(Reason::OrderCancelled),
            (Verb::Pay(reference), _)
                if payment.as_ref().is_some_and(|paid| paid.reference == *reference) =>
            {
                return Ok(());
            }
            (Verb::Pay(_), _) | (Verb::Cancel, Status::Paid | Status::Refunded) => {
                return conflict(Reason::OrderPaid);
            }
            (Verb::Cancel, Status::Unpaid | Status::Expired) => Status::Cancelled,
            (Verb::Refund, Status::Paid | Status::Refunded) => Status::Refunded,
            (Verb::Collect, Status::Paid) => {
                let collected_at = order.collected_at.or(Some(now));
                self.unsaved.insert(order.id);
                self.orders.insert(order.id, Order { collected_at, ..order });
                return Ok(());
            }
            (Verb::Refund | Verb::Collect, _) => return conflict(Reason::OrderNotPaid),
            (Verb::Cancel | Verb::Lapse, status) => status,
        };
        if state == order.state {
            return Ok(());
        }
        let (had_units, order) = (order.has_units(), Order { state, payment, ..order });
        if had_units && !order.has_units() {
            self.floor.release(order.offer, order.quantity);
        }
        let name = order.code.spaced();
        let event = match state {
            Status::Cancelled => Some(Event::OrderCancelled { name }),
            Status::Refunded => Some(Event::OrderRefunded { name }),
            _ => None,
        };
        if let Some((auth, event)) = change.by.as_ref().zip(event) {
            activity::record(tx, entry, auth, None, event)?;
        }
        self.unsaved.insert(order.id);
        self.history.push(order.clone());
        self.orders.insert(order.id, order);
        Ok(())
    }

    async fn take_again(&mut self, tx: &mut Conn, order: &Order) -> Result<()> {
        // The buyer's count must include what this batch has done so far.
        self.save(tx);
        let (sale, too_late) = (&self.floor.sale, || Code::HoldExpired.because(Reason::UnitsGone));
        let offer = sale.offer(order.offer).ok_or(Code::NotFound)?;
        // In a draw, a unit that has lapsed belongs to the next in line.
        if sale.is_draw()
            && sale.state == State::Published
            && owners::draws::get(tx, offer.id).await?.waiting() > 0
        {
            return Err(too_late().into());
        }
        let allowances = placing::books(tx, (sale, offer), &[order.buyer], &[]).await?.allowances;
        if allowances[&order.buyer] < order.quantity
            || !self.floor.take(order.offer, order.quantity)
        {
            return Err(too_late().into());
        }
        Ok(())
    }

    fn order(&self, id: OrderId) -> Result<Order> {
        Ok(self.orders.get(&id).ok_or(Code::NotFound)?.clone())
    }

    fn save(&mut self, tx: &mut Conn) {
        let changed: Vec<&Order> =
            std::mem::take(&mut self.unsaved).iter().map(|id| &self.orders[id]).collect();
        orders::save(tx, &changed);
    }
}
