//! Reads accounts' names, and finds the accounts that a shop names.

use std::collections::{HashMap, HashSet};

use dibs_domain::id::{AccountId, ShopId};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::Row;

use crate::columns::ACCOUNT_NAME;

/// Returns each account's `Account::name`, or `GUEST_NAME` for a guest.
pub async fn usernames(conn: &mut Conn, ids: &[AccountId]) -> Result<HashMap<AccountId, String>> {
    let select = Sql::new("SELECT id, ")
        .then(ACCOUNT_NAME)
        .then(" AS name FROM accounts FORCE INDEX (PRIMARY) WHERE id");
    let rows = select.among(ids.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((AccountId(row.try_get(0)?), row.text("name")?.to_owned()))).collect()
}

/// Returns those of the accounts that exist and that a shop may name. It may not name another
/// shop's customer, whose wallet holds only that shop's coupons. Nor may it name someone who has no
/// chosen username and none of its coupons or orders: ids can be guessed, and its pages would then
/// show that stranger's address or number.
pub async fn open_to_shop(
    conn: &mut Conn,
    shop: ShopId,
    ids: &[AccountId],
) -> Result<HashSet<AccountId>> {
    let select = Sql::new("SELECT a.id FROM accounts a WHERE a.id")
        .among(ids.iter().map(|id| id.0))
        .then(" AND IF(a.kind = 'customer', a.shop_id = ")
        .value(shop.0)
        .then(
            ", (a.kind = 'full' AND a.username NOT LIKE CONCAT('user-', a.id, '-%')) OR COALESCE(\
             (SELECT 1 FROM wallet_entries w STRAIGHT_JOIN coupons c ON c.id = coupon_id \
             STRAIGHT_JOIN templates t ON t.id = c.template_id WHERE w.wallet_id = a.id AND t.shop_id = ",
        )
        .value(shop.0)
        .then(
            " LIMIT 1), (SELECT 1 FROM coupons c FORCE INDEX (by_holder) STRAIGHT_JOIN templates t ON t.id = c.template_id \
             WHERE c.holder = CAST(CONCAT('account:', a.id) AS BINARY) AND t.shop_id = ",
        )
        .value(shop.0)
        .then(" LIMIT 1), (SELECT 1 FROM orders o FORCE INDEX (by_buyer) WHERE o.account_id = a.id AND o.shop_id = ")
        .value(shop.0)
        .then(" LIMIT 1), 0))");
    select.fetch(conn).await?.iter().map(|row| Ok(AccountId(row.try_get(0)?))).collect()
}

/// Finds accounts by username. Names that nobody has are left out.
pub async fn named(conn: &mut Conn, usernames: &[&str]) -> Result<HashMap<String, AccountId>> {
    let select = Sql::new("SELECT username, id FROM accounts WHERE username").among(usernames);
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((row.try_get(0)?, AccountId(row.try_get(1)?)))).collect()
}

/// Finds the accounts that have no chosen username, and that a shop sees under one of these
/// addresses, numbers or customer ids.
pub async fn shown_as(conn: &mut Conn, shop: ShopId, names: &[&str]) -> Result<Vec<AccountId>> {
    let select =
        Sql::new("SELECT accounts.id FROM (SELECT account_id FROM verified_emails WHERE email")
            .among(names)
            .then(" UNION SELECT account_id FROM verified_phones WHERE phone")
            .among(names)
            .then(" UNION SELECT account_id FROM shop_customers WHERE shop_id = ")
            .value(shop.0)
            .then(" AND customer")
            .among(names)
            .then(") AS candidates JOIN accounts ON accounts.id = candidates.account_id WHERE ")
            .then(ACCOUNT_NAME)
            .among(names);
    select.fetch(conn).await?.iter().map(|row| Ok(AccountId(row.try_get(0)?))).collect()
}
