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
    let select = Sql::new("SELECT id, ").then(ACCOUNT_NAME).then(" AS name FROM accounts WHERE id");
    let rows = select.among(ids.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((AccountId(row.try_get(0)?), row.text("name")?.to_owned()))).collect()
}

/// Returns those of the accounts that exist and that a shop may name. It may not name another
/// shop's customer, whose wallet holds only that shop's coupons.
pub async fn open_to_shop(
    conn: &mut Conn,
    shop: ShopId,
    ids: &[AccountId],
) -> Result<HashSet<AccountId>> {
    let select = Sql::new("SELECT id FROM accounts WHERE id").among(ids.iter().map(|id| id.0));
    let select = select.then(" AND (shop_id IS NULL OR shop_id = ").value(shop.0).then(")");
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
