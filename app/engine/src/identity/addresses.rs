//! Which account has verified which email address.

use std::collections::HashMap;

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

use super::accounts::AccountKey;

/// Records that an account has verified an address. One that is already verified stays with its
/// first account.
pub(super) async fn verify(tx: &mut Tx, email: &str, account: AccountId) -> Result<()> {
    tx.invalidate(AccountKey(account));
    insert(tx, &[(email.to_owned(), account)]).await
}

/// Returns the account that has verified each address. Unverified addresses are left out.
pub(crate) async fn owners(conn: &mut Conn, emails: &[&str]) -> Result<HashMap<String, AccountId>> {
    let select =
        Sql::new("SELECT email, account_id FROM verified_emails WHERE email").among(emails);
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((row.text("email")?.to_owned(), AccountId(row.try_get(1)?)))).collect()
}

/// Returns every address that an account has verified, including its former ones.
pub(crate) async fn of_account(conn: &mut Conn, account: AccountId) -> Result<Vec<String>> {
    let select = sqlx::query("SELECT email FROM verified_emails WHERE account_id = ?");
    let rows = select.bind(account.0).fetch_all(conn).await?;
    rows.iter().map(|row| Ok(row.text("email")?.to_owned())).collect()
}

/// Returns every address that any of these accounts has verified, each after its account.
pub(crate) async fn of_accounts(
    conn: &mut Conn,
    accounts: &[AccountId],
) -> Result<Vec<(AccountId, String)>> {
    let select = Sql::new("SELECT account_id, email FROM verified_emails WHERE account_id");
    let rows = select.among(accounts.iter().map(|account| account.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((AccountId(row.try_get(0)?), row.text("email")?.to_owned()))).collect()
}

/// Deletes an account's verified addresses, so that another account may verify them.
pub(super) async fn release_all(tx: &mut Tx, account: AccountId) -> Result<()> {
    sqlx::query("DELETE FROM verified_emails WHERE account_id = ?")
        .bind(account.0)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Stores addresses as verified, skipping those that already are. It invalidates no cache, so call
/// it directly only for accounts that this transaction made.
pub(super) async fn insert(tx: &mut Tx, addresses: &[(String, AccountId)]) -> Result<()> {
    let insert = Sql::new("INSERT IGNORE INTO verified_emails (email, account_id) VALUES ");
    insert.values(addresses.iter().map(|(email, account)| (email, account.0))).execute(tx).await?;
    Ok(())
}
