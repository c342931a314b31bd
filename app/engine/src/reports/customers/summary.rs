//! Counts what some people have had from one shop.

use std::{cmp::Reverse, collections::HashMap};

use dibs_domain::{holder::Holder, id::ShopId};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    ids,
    sql::Sql,
};
use jiff::Timestamp;

use crate::{columns::DomainColumns, identity::accounts};

/// One holder's dealings with one shop.
#[derive(Clone, Debug)]
pub struct Customer {
    pub holder: Holder,
    /// The holder's username, if the holder is an account.
    pub username: Option<String>,
    /// How many coupons they were issued, with the revoked ones.
    pub coupons: u32,
    /// How many coupons and public codes they have used.
    pub uses: u32,
    pub orders: u32,
    /// The id of their latest coupon, redemption or order. Ids of all kinds are in one order of time.
    pub(super) latest: u64,
}

impl Customer {
    /// Returns when they last got a coupon, used one or ordered.
    pub fn last_seen(&self) -> Timestamp {
        ids::time_of(self.latest)
    }
}

/// Returns those of the holders who are the shop's customers, the last seen first.
pub(super) async fn of(conn: &mut Conn, shop: ShopId, holders: &[Holder]) -> Result<Vec<Customer>> {
    let of_coupons = Sql::new(
        "SELECT holder, SUM(source NOT IN ('public_code', 'automatic')) AS coupon_count, SUM(c.state = 'used') AS use_count, \
         0 AS order_count, MAX(GREATEST(IF(source IN ('public_code', 'automatic'), 0, c.id), COALESCE(redemption_id, 0))) AS latest \
         FROM coupons c FORCE INDEX (by_holder) STRAIGHT_JOIN templates t ON t.id = c.template_id WHERE holder",
    )
    .among(holders.iter().map(Holder::to_string))
    .then(" AND t.shop_id = ")
    .value(shop.0)
    .then(" GROUP BY holder HAVING latest > 0");
    let of_orders = Sql::new(
        "SELECT CONCAT('account:', account_id) AS holder, 0 AS coupon_count, 0 AS use_count, \
         COUNT(*) AS order_count, MAX(id) AS latest FROM orders FORCE INDEX (by_buyer) WHERE account_id",
    )
    .among(holders.iter().filter_map(Holder::account).map(|account| account.0))
    .then(" AND shop_id = ")
    .value(shop.0)
    .then(" GROUP BY account_id");

    let mut found: HashMap<Holder, Customer> = HashMap::new();
    for row in of_coupons.followed_by(of_orders).fetch(conn).await? {
        let Some(holder) = row.maybe_holder("holder")? else { continue };
        let new = Customer { holder, username: None, coupons: 0, uses: 0, orders: 0, latest: 0 };
        let customer = found.entry(new.holder.clone()).or_insert(new);
        customer.coupons += row.number::<u32>("coupon_count")?;
        customer.uses += row.number::<u32>("use_count")?;
        customer.orders += row.number::<u32>("order_count")?;
        customer.latest = customer.latest.max(row.number("latest")?);
    }
    let account_ids = Vec::from_iter(found.keys().filter_map(Holder::account));
    let mut usernames = accounts::usernames(conn, &account_ids).await?;
    let mut customers = Vec::from_iter(found.into_values());
    for customer in &mut customers {
        customer.username = customer.holder.account().and_then(|id| usernames.remove(&id));
    }
    customers.sort_by_key(|customer| Reverse(customer.latest));
    Ok(customers)
}
