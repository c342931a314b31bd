//! Finds the orders of one sale that different buyers have sent to one address, as one person with
//! several accounts would.

use std::collections::HashMap;

use dibs_domain::id::SaleId;
use dibs_infra::{Paged, Result, boxed};

use super::address_store;
use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails},
        sales,
    },
    shops::ManagerAuth,
};

/// The most orders that are listed at a time. Others take the place of those that are dealt with.
pub const MAX_FLAGGED: u32 = 1_000;

/// Counts a sale's unpaid and paid orders whose address is shared.
#[boxed]
pub async fn count_flagged(cx: &GoodsContext, auth: &ManagerAuth, sale: SaleId) -> Result<u32> {
    sales::get(cx, auth, sale).await?;
    address_store::count_shared(&mut *cx.infra.db.conn().await?, sale).await
}

/// Lists those orders, in a group for each address. The largest groups come first, and within a
/// group the oldest orders.
#[boxed]
pub async fn flagged(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    sale: SaleId,
) -> Result<Vec<Vec<OrderDetails>>> {
    sales::get(cx, auth, sale).await?;
    let mut conn = cx.infra.db.conn().await?;
    let keys: HashMap<_, _> =
        address_store::shared(&mut conn, sale, MAX_FLAGGED).await?.into_iter().collect();
    let ids = Vec::from_iter(keys.keys().copied());
    let mut items = orders::by_ids(&mut conn, &ids).await?;
    drop(conn);
    items.sort_by_key(|order| (keys.get(&order.id), order.id));
    let all = orders::with_details(cx, Paged { items, next: None }).await?.items;
    let groups = all.chunk_by(|one, next| keys.get(&one.order.id) == keys.get(&next.order.id));
    let mut groups = Vec::from_iter(groups.map(<[OrderDetails]>::to_vec));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    Ok(groups)
}
