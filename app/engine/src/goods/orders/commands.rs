//! Pays, cancels, refunds, hands over and expires orders.

use dibs_domain::{
    id::{AccountId, OrderId, SaleId},
    order::Order,
    reference::Reference,
    shipping::{Tracking, TrackingInput},
    staff::Permission,
};
use dibs_infra::{Result, batcher::MAX_BATCH, boxed};
use futures_util::future::try_join_all;

use super::{
    batch,
    change::{Change, Press, Verb},
    details::OrderDetails,
    reads, store,
};
use crate::{goods::GoodsContext, shops::StaffAuth};

/// Marks an order paid, under the payment reference `payment`. A late payment takes the units
/// again, if they and the buyer's allowance are still free.
#[boxed]
pub async fn pay(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    payment: &str,
    key: Option<&str>,
) -> Result<OrderDetails> {
    auth.require(Permission::Checkout)?;
    let verb = Verb::Pay(Reference::parse(payment, "payment_ref")?);
    change(cx, reads::get(cx, auth, id).await?, Some(auth), verb, key).await
}

/// Records that a paid order's goods were shipped, and tells its buyer, or that the shop's own system
/// has handed them over. A second time is refused, unless it has the same idempotency `key`.
#[boxed]
pub async fn fulfil(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    input: &TrackingInput,
    key: Option<&str>,
) -> Result<OrderDetails> {
    auth.require(Permission::Checkout)?;
    let (details, tracking) = (reads::get(cx, auth, id).await?, Tracking::new(input)?);
    if details.sale().delivery.is_pickup() && tracking == Tracking::default() {
        return change(cx, details, Some(auth), Verb::Fulfil, key).await;
    }
    change(cx, details, Some(auth), Verb::Ship(tracking), key).await?;
    reads::get(cx, auth, id).await
}

/// Hands an order's goods over at a till, first marking it paid if the cashier `takes_payment`.
/// Only one press ever succeeds for an order, however often that one is retried.
#[boxed]
pub async fn hand_over(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    press: Press,
    takes_payment: bool,
) -> Result<()> {
    let sale = reads::get(cx, auth, id).await?.order.sale;
    let verb = if takes_payment { Verb::Pay(press.reference.clone()) } else { Verb::Fulfil };
    let change =
        Change { order: id, verb, staff: Some(auth.clone()), key: None, press: Some(press) };
    submit(cx, sale, change).await.map(drop)
}

/// Cancels an order that has not been paid, for the shop, and frees its units.
#[boxed]
pub async fn cancel(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    key: Option<&str>,
) -> Result<OrderDetails> {
    auth.require(Permission::Checkout)?;
    change(cx, reads::get(cx, auth, id).await?, Some(auth), Verb::Cancel, key).await
}

/// Cancels an order that has not been paid, for its buyer, and frees its units.
#[boxed]
pub async fn cancel_own(cx: &GoodsContext, buyer: AccountId, id: OrderId) -> Result<OrderDetails> {
    change(cx, reads::own(cx, buyer, id).await?, None, Verb::Cancel, None).await
}

/// Records the refund of a paid order, and takes its units back unless they were shipped. A card payment
/// that Dibs took is returned. A manager of some branches may refund only what was handed over there.
#[boxed]
pub async fn refund(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    key: Option<&str>,
) -> Result<OrderDetails> {
    auth.require_role(Permission::Checkout)?;
    change(cx, reads::at_own_branches(cx, auth, id).await?, Some(auth), Verb::Refund, key).await
}

/// Pays an order with money that Dibs took. If that is refused, the same commit has it refunded.
pub async fn record_payment(
    cx: &GoodsContext,
    sale: SaleId,
    order: OrderId,
    reference: Reference,
) -> Result<()> {
    let verb = Verb::Pay(reference);
    submit(cx, sale, Change { order, verb, staff: None, key: None, press: None }).await.map(drop)
}

/// Refunds an order whose money was returned at the payment provider.
pub async fn record_refund(cx: &GoodsContext, sale: SaleId, order: OrderId) -> Result<()> {
    let verb = Verb::Refund;
    submit(cx, sale, Change { order, verb, staff: None, key: None, press: None }).await.map(drop)
}

/// Gives back the units and the allowances of the orders that were not paid in time.
pub async fn expire_due(cx: &GoodsContext) -> Result<()> {
    loop {
        let lapsed = store::lapsed(&mut *cx.infra.db.conn().await?).await?;
        let is_last = lapsed.len() < MAX_BATCH;
        let lapse = |(sale, order)| {
            submit(
                cx,
                sale,
                Change { order, verb: Verb::Lapse, staff: None, key: None, press: None },
            )
        };
        try_join_all(lapsed.into_iter().map(lapse)).await?;
        if is_last {
            return Ok(());
        }
    }
}

/// Submits a change, and returns the details with the updated order.
pub async fn change(
    cx: &GoodsContext,
    details: OrderDetails,
    staff: Option<&StaffAuth>,
    verb: Verb,
    key: Option<&str>,
) -> Result<OrderDetails> {
    let change = Change {
        order: details.order.id,
        verb,
        staff: staff.cloned(),
        key: key.map(str::to_owned),
        press: None,
    };
    Ok(OrderDetails { order: submit(cx, details.order.sale, change).await?, ..details })
}

/// Puts a change in its sale's queue, and waits for the batch to commit.
async fn submit(cx: &GoodsContext, sale: SaleId, change: Change) -> Result<Order> {
    cx.state.order_changes.submit(cx.for_batches(), sale, change, batch::run).await
}
