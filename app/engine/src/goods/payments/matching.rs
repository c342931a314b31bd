//! Keeps payments in step with a batch of changes to their orders. Both commit together, so a
//! payment can never pay for its order and be refunded for not doing so.

use std::collections::HashMap;

use dibs_domain::{
    id::OrderId,
    order::Order,
    reference::Reference,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, db::Tx};

use super::store::rows::{self, LockedPayment};

/// The locked payments of a batch's orders.
pub struct Matching(Vec<LockedPayment>);

impl Matching {
    /// Locks them. The caller holds the sale's lock and its stock rows'.
    pub async fn lock(tx: &mut Tx, orders: &[OrderId]) -> Result<Self> {
        rows::lock_of_orders(tx, orders).await.map(Self)
    }

    /// Refuses a reference whose money is being returned. Otherwise it says whether the reference
    /// is of a payment in test mode.
    pub fn admit(&self, order: OrderId, reference: &Reference) -> Result<bool> {
        let reference = Some(reference.as_str());
        match self.0.iter().find(|it| it.order == order && it.reference.as_deref() == reference) {
            Some(payment) if payment.refund_cause.is_some() => {
                Err(Code::Conflict.because(Reason::PaymentRefunded).into())
            }
            found => Ok(found.is_some_and(|payment| payment.is_test)),
        }
    }

    /// Writes what follows from the orders as they now are. `offered` has the references with which
    /// the payments' own jobs asked this batch to pay.
    pub async fn write(
        &self,
        tx: &mut Tx,
        orders: &HashMap<OrderId, Order>,
        offered: &[&str],
    ) -> Result<()> {
        rows::save(tx, &self.0, &|payment| {
            let was_offered = payment.reference.as_deref().is_some_and(|it| offered.contains(&it));
            if let Some(order) = orders.get(&payment.order) {
                payment.follow_order(order, was_offered);
            }
        })
        .await
    }
}
