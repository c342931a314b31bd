//! What a shop can do about a refund that has failed.

use dibs_domain::{id::OrderId, staff::Permission};
use dibs_infra::{Result, boxed};

use super::{context::PaymentsContext, payment::State, store::rows};
use crate::{
    goods::orders::{self, OrderDetails},
    shops::{
        StaffAuth,
        activity::{self, Event},
    },
};

#[derive(Clone, Copy)]
pub enum Remedy {
    /// Ask the provider again.
    Retry,
    /// Record that the shop has returned the money in another way.
    ByHand,
}

/// Applies a remedy to an order's failed refunds. If it has none, that changes nothing.
#[boxed]
pub async fn remedy(
    cx: &PaymentsContext,
    auth: &StaffAuth,
    order: OrderId,
    remedy: Remedy,
) -> Result<OrderDetails> {
    auth.require_role(Permission::Checkout)?;
    let placed = orders::at_own_branches(&cx.goods, auth, order).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let mut failed = rows::lock_of_orders(&mut tx, &[order]).await?;
    failed.retain(|payment| payment.state == State::RefundFailed);
    if failed.is_empty() {
        return Ok(placed);
    }
    rows::save(&mut tx, &failed, &|payment| match remedy {
        Remedy::Retry => payment.retry_refund(),
        Remedy::ByHand => payment.state = State::RefundedByHand,
    })
    .await?;
    let name = placed.order.code.spaced();
    let event = match remedy {
        Remedy::Retry => Event::RefundRetried { name },
        Remedy::ByHand => Event::RefundedByHand { name },
    };
    activity::record(&mut tx, activity_id, auth, None, event)?;
    tx.commit().await.map(|()| placed)
}
