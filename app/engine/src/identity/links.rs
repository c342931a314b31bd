//! The accounts whose limits count more than what they and their verified addresses hold.
//!
//! Few accounts are linked, so a batch of claims only asks whether any of its own is. If so, it
//! reads the rest through [`super::people`].

use std::collections::{BTreeSet, HashSet};

use dibs_domain::{contact::Contact, id::AccountId};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::mysql::MySqlRow;

/// Selects those of the accounts that are linked, as rows whose `kind` is `linked`. A shop's
/// customer always is, since its coupons are held under the shop's id for it.
///
/// It names the index, since a crowd can fill a table that MySQL's statistics still take for empty.
pub(crate) fn select(accounts: &[AccountId]) -> Sql {
    Sql::new("SELECT 'linked' AS kind, account_id AS id FROM linked_accounts")
        .then(" FORCE INDEX (PRIMARY) WHERE account_id")
        .among(accounts.iter().map(|account| account.0))
}

/// Reads the rows of [`select`], among those of other statements that have a `kind` column.
pub(crate) fn found_in(rows: &[MySqlRow]) -> Result<HashSet<AccountId>> {
    let linked = rows.iter().filter(|row| row.text("kind").is_ok_and(|kind| kind == "linked"));
    linked.map(|row| row.number("id")).collect()
}

/// Marks accounts as linked, in a deferred statement. Whatever links them must commit with it.
pub(crate) fn mark(tx: &mut Tx, accounts: BTreeSet<AccountId>) {
    if !accounts.is_empty() {
        Sql::new(
            "INSERT IGNORE INTO linked_accounts (account_id) SELECT id FROM accounts WHERE id",
        )
        .among(accounts.iter().map(|account| account.0))
        .defer(tx);
    }
}

/// Records that a guest has joined an account, in deferred statements.
pub(super) fn add_guest(tx: &mut Tx, guest: AccountId, account: AccountId) {
    let insert = Sql::new("INSERT INTO joined_guests (guest_id, account_id, joined_at) VALUES (");
    insert.values([guest.0, account.0]).then(", UTC_TIMESTAMP(3))").defer(tx);
    mark(tx, BTreeSet::from([guest, account]));
}

/// Returns an account, followed by the guests who have joined it.
pub(crate) async fn with_guests(conn: &mut Conn, account: AccountId) -> Result<Vec<AccountId>> {
    let select = sqlx::query_scalar("SELECT guest_id FROM joined_guests WHERE account_id = ?");
    let guests: Vec<u64> = select.bind(account.0).fetch_all(conn).await?;
    Ok([account].into_iter().chain(guests.into_iter().map(AccountId)).collect())
}

/// Records that an account has given up an address or a number, in deferred statements.
pub(super) fn add_released(tx: &mut Tx, account: AccountId, contact: &Contact) {
    let insert = Sql::new("INSERT IGNORE INTO released_contacts (account_id, holder) VALUES ");
    insert.value((account.0, contact.to_string())).defer(tx);
    mark(tx, BTreeSet::from([account]));
}

/// Returns the addresses and numbers that an account has given up, as holders are written.
pub(crate) async fn released_by(conn: &mut Conn, account: AccountId) -> Result<Vec<String>> {
    let select = sqlx::query("SELECT holder FROM released_contacts WHERE account_id = ?");
    let rows = select.bind(account.0).fetch_all(conn).await?;
    rows.iter().map(|row| Ok(row.text("holder")?.to_owned())).collect()
}

/// Deletes what [`released_by`] returns, in a deferred statement.
pub(super) fn forget_released(tx: &mut Tx, account: AccountId) {
    Sql::new("DELETE FROM released_contacts WHERE account_id = ").value(account.0).defer(tx);
}
