//! Shipping's part in a batch of changes to a sale's orders.

use std::collections::{BTreeMap, HashMap};

use dibs_domain::{
    id::{AccountId, OrderId},
    order::Order,
    shipping::Tracking,
    text_kind::TextKind,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

use super::{address_store, jobs::MailShipped, store};
use crate::{
    goods::{GoodsContext, sales::SaleStock},
    identity::texting,
    notify::messages::Mailing,
};

/// Brings the shipments and the addresses' deadlines in line with the orders that have `changed`,
/// and queues a message to the buyer of each that has new `trackings`. The caller has written the
/// orders, and so waited for any address that was being saved.
pub async fn record(
    cx: &GoodsContext,
    tx: &mut Tx,
    SaleStock { lock, sale, now, .. }: &SaleStock,
    changed: &[&Order],
    trackings: &BTreeMap<OrderId, Tracking>,
) -> Result<()> {
    for order in changed {
        if order.payment.is_some() {
            store::save(tx, lock, sale.shop, order, trackings.get(&order.id));
        }
        address_store::renew_expiry(tx, order, *now);
    }
    let shipped = Vec::from_iter(changed.iter().filter(|order| trackings.contains_key(&order.id)));
    if shipped.is_empty() {
        return Ok(());
    }
    let buyers = Vec::from_iter(shipped.iter().map(|order| order.buyer.0));
    let joined = joined_accounts(tx, &buyers).await?;
    let addressed = Vec::from_iter(shipped.iter().map(|order| {
        let account = joined.get(&order.buyer).copied().unwrap_or(order.buyer);
        (account, MailShipped { order: order.id, account })
    }));
    let mailing = Mailing::about(sale.id.0, sale.shop);
    texting::queue_from_shop(&cx.identity, tx, (mailing, TextKind::Shipped), addressed).await
}

/// Returns the account that each of these buyers has joined, for those who were guests and have.
async fn joined_accounts(conn: &mut Conn, buyers: &[u64]) -> Result<HashMap<AccountId, AccountId>> {
    let select = Sql::new("SELECT guest_id, account_id FROM joined_guests WHERE guest_id");
    let rows = select.among(buyers).fetch(conn).await?;
    rows.iter().map(|row| Ok((row.number("guest_id")?, row.number("account_id")?))).collect()
}
