//! Decides each change in a batch: what it does to its order and to the stock, or why it is refused.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dibs_domain::{
    id::OrderId,
    order::{Order, Payment, Status},
    refusal::{Code, Reason},
    shipping::Tracking,
};
use dibs_infra::{Result, db::Tx};

use super::{
    change::{Change, Press, Verb},
    events,
    late_payments::LatePayments,
    store,
};
use crate::{
    goods::{payments::Matching, sales::SaleStock},
    notify::webhooks::Topic,
    shops::activity::{self, Event},
};

/// The locked sale and the orders that a batch works on, changed in memory until it commits.
pub(super) struct Batch {
    pub(super) sale_stock: SaleStock,
    pub(super) orders: HashMap<OrderId, Order>,
    pub(super) payments: Matching,
    pub(super) late_payments: LatePayments,
    /// The orders that must be written back.
    pub(super) unsaved: BTreeSet<OrderId>,
    /// The orders whose state has changed.
    pub(super) moved: BTreeSet<OrderId>,
    /// A copy of the order after each change, with the topic that announces it.
    pub(super) history: Vec<(Topic, Order)>,
    /// The orders that were shipped or given another tracking number.
    pub(super) trackings: BTreeMap<OrderId, Tracking>,
}

impl Batch {
    /// Applies one change to its order, or refuses it. Repeating a change that has already been
    /// made succeeds and does nothing. It only defers statements to `tx`.
    pub(super) fn decide(&mut self, tx: &mut Tx, change: &Change, activity_id: u64) -> Result<()> {
        let (order, now) = (self.order(change.order)?, self.sale_stock.now);
        let conflict = |reason| Err(Code::Conflict.because(reason).into());
        let (mut payment, mut fulfilment) = (order.payment.clone(), order.fulfilment.clone());
        let is_pickup = self.sale_stock.sale.delivery.is_pickup();
        let state = match (&change.verb, order.status(now)) {
            (Verb::Pay(reference), Status::Unpaid | Status::Expired) => {
                let is_test = self.payments.admit(order.id, reference)?;
                if !order.has_units() {
                    self.take_again(&order)?;
                }
                let cashier = change.cashier();
                fulfilment = (is_pickup && change.press.is_some()).then(|| change.fulfilment(now));
                payment =
                    Some(Payment { reference: reference.clone(), time: now, cashier, is_test });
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
            (Verb::Refund, _) => return conflict(Reason::OrderNotPaid),
            (Verb::Fulfil, _) if !is_pickup => return conflict(Reason::OrderIsToBeShipped),
            (Verb::Fulfil, _) => return self.fulfil(order, change),
            (Verb::Ship(tracking) | Verb::Retrack(tracking), _) => {
                return self.ship(order, change, tracking);
            }
            (Verb::Cancel | Verb::Lapse, status) => status,
        };
        if state == order.state {
            return Ok(());
        }
        let is_handed_over = order.fulfilment.is_none() && fulfilment.is_some();
        let (had_units, order) = (order.has_units(), Order { state, payment, fulfilment, ..order });
        // Shipped units do not go back into stock after a refund, since the buyer still has them.
        let is_shipped = !is_pickup && order.fulfilment.is_some();
        if had_units && !order.has_units() && !is_shipped {
            self.sale_stock.release(order.offer, order.quantity);
        }
        let taken = i64::from(order.has_units()) - i64::from(had_units);
        self.late_payments.count(order.buyer, order.offer, taken * i64::from(order.quantity));
        let name = order.code.spaced();
        let event = match state {
            Status::Cancelled => Some(Event::OrderCancelled { name }),
            Status::Refunded => Some(Event::OrderRefunded { name }),
            _ => None,
        };
        if let Some((auth, event)) = change.staff.as_ref().zip(event) {
            activity::record(tx, activity_id, auth, None, event)?;
        }
        self.moved.insert(order.id);
        self.update(events::topic(state), order.clone());
        if is_handed_over {
            self.update(Topic::OrderFulfilled, order);
        }
        Ok(())
    }

    /// Puts a changed order back, and marks it to be written and announced.
    fn update(&mut self, topic: Topic, order: Order) {
        let order = Order { updated_at: self.sale_stock.now, ..order };
        self.unsaved.insert(order.id);
        self.history.push((topic, order.clone()));
        self.orders.insert(order.id, order);
    }

    /// Records the hand-over of a paid order. Only a retry of the press that did so succeeds again.
    fn fulfil(&mut self, order: Order, change: &Change) -> Result<()> {
        let is_retry = |press: &Press| order.was_fulfilled_by(&press.reference, change.cashier());
        if order.state != Status::Paid {
            return Err(Code::Conflict.because(Reason::NothingToHandOver).into());
        }
        if order.awaits_pickup() {
            let fulfilment = Some(change.fulfilment(self.sale_stock.now));
            self.update(Topic::OrderFulfilled, Order { fulfilment, ..order });
        } else if !change.press.as_ref().is_some_and(is_retry) {
            return Err(Code::Conflict.because(Reason::OrderFulfilled).into());
        }
        Ok(())
    }

    /// Records that a paid order has shipped, or replaces the tracking of one that has.
    fn ship(&mut self, order: Order, change: &Change, tracking: &Tracking) -> Result<()> {
        let is_correction = matches!(change.verb, Verb::Retrack(_));
        let obstacle = match (order.fulfilment.is_some(), is_correction) {
            (false, true) => Some(Reason::OrderNotShipped),
            _ if order.state != Status::Paid => Some(Reason::NothingToShip),
            _ if self.sale_stock.sale.delivery.is_pickup() => Some(Reason::OrderIsPickedUp),
            (true, false) => Some(Reason::OrderShipped),
            _ => None,
        };
        if let Some(reason) = obstacle {
            return Err(Code::Conflict.because(reason).into());
        }
        self.trackings.insert(order.id, tracking.clone());
        if !is_correction {
            return self.fulfil(order, change);
        }
        self.update(Topic::OrderTrackingUpdated, order);
        Ok(())
    }

    /// Takes an expired order's units again for a late payment. It refuses if they are gone, or if
    /// the buyer has since used up their allowance.
    fn take_again(&mut self, order: &Order) -> Result<()> {
        let sale = &self.sale_stock.sale;
        let offer = sale.offer(order.offer).ok_or(Code::NotFound)?;
        if !self.late_payments.allows(sale, offer, order)
            || !self.sale_stock.take(order.offer, order.quantity)
        {
            return Err(Code::HoldExpired.because(Reason::UnitsGone).into());
        }
        Ok(())
    }

    pub(super) fn order(&self, id: OrderId) -> Result<Order> {
        Ok(self.orders.get(&id).ok_or(Code::NotFound)?.clone())
    }

    /// Writes back the unsaved orders, in deferred statements.
    pub(super) fn save(&self, tx: &mut Tx) {
        let changed: Vec<&Order> = self.unsaved.iter().map(|id| &self.orders[id]).collect();
        let SaleStock { lock, sale, now, .. } = &self.sale_stock;
        store::save(tx, lock, sale.shop, &changed, *now);
    }
}
