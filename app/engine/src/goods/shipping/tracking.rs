//! Corrects the carrier or the tracking number of an order that has shipped.

use dibs_domain::{
    id::OrderId,
    shipping::{Tracking, TrackingInput},
    staff::Permission,
};
use dibs_infra::{Result, boxed};

use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails, Verb},
    },
    shops::StaffAuth,
};

/// Replaces a shipped order's carrier and number, and tells its buyer again if either has changed.
#[boxed]
pub async fn correct_tracking(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
    input: &TrackingInput,
    key: Option<&str>,
) -> Result<OrderDetails> {
    auth.require(Permission::Checkout)?;
    let (placed, tracking) = (orders::get(cx, auth, id).await?, Tracking::new(input)?);
    if placed.is_shipped() && placed.parcel.tracking == tracking {
        return Ok(placed);
    }
    orders::apply(cx, placed, Some(auth), Verb::Retrack(tracking), key).await?;
    orders::get(cx, auth, id).await
}
