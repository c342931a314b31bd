//! Locks for things that have no row of their own to lock. Each lasts until its transaction ends.

use crate::{Result, db::Tx, sql::Sql};

/// Waits for the lock that `purpose` and `id` name together, and takes it.
pub async fn take(tx: &mut Tx, purpose: &'static str, id: u64) -> Result<()> {
    statement(purpose, id).execute(tx).await.map(drop)
}

/// Takes the lock just before the transaction's next statement, in the same round trip.
pub fn take_deferred(tx: &mut Tx, purpose: &'static str, id: u64) {
    statement(purpose, id).defer(tx);
}

/// Returns the statement that takes the lock, for a transaction that another function runs.
pub fn statement(purpose: &'static str, id: u64) -> Sql {
    let insert = Sql::new("INSERT INTO locks (purpose, id) VALUES ").value((purpose, id));
    insert.then(" ON DUPLICATE KEY UPDATE id = id")
}
