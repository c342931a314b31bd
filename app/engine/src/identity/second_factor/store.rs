//! The `second_factors` table. An account's row is locked before its factor's.

use dibs_domain::{id::AccountId, locale::Locale};
use dibs_infra::{
    Result,
    batcher::MAX_BATCH,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use super::{factor::Factor, recovery_codes::HASH_BYTES};
use crate::identity::accounts;

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedFactor = Locked<Factor, LockWitness>;

fn select() -> Sql {
    Sql::new(
        "SELECT account_id, sealed_key, language, added_at, last_step, wrong_tries, locked_until, \
         recovery_hashes, codes_made_at FROM second_factors WHERE account_id ",
    )
}

pub async fn find(conn: &mut Conn, account: AccountId) -> Result<Option<Factor>> {
    select().then("= ").value(account.0).fetch(conn).await?.first().map(read).transpose()
}

pub async fn lock(tx: &mut Tx, account: AccountId) -> Result<Option<LockedFactor>> {
    let rows = select().then("= ").value(account.0).then(" FOR UPDATE").fetch(tx).await?;
    let factor = rows.first().map(read).transpose()?;
    Ok(factor.map(|factor| Locked::new(tx, factor, LockWitness(()))))
}

/// Reads the next batch of all accounts' factors, in the order of their ids.
pub async fn after(conn: &mut Conn, account: AccountId) -> Result<Vec<Factor>> {
    let page = select().then("> ").value(account.0).then(" ORDER BY account_id LIMIT ");
    page.value(MAX_BATCH as u32).fetch(conn).await?.iter().map(read).collect()
}

fn read(row: &MySqlRow) -> Result<Factor> {
    let hashes: &[u8] = row.try_get("recovery_hashes")?;
    Ok(Factor {
        account: AccountId(row.number("account_id")?),
        sealed_key: row.text("sealed_key")?.to_owned(),
        language: Locale::from_tag(row.text("language")?).unwrap_or(Locale::English),
        added_at: row.time("added_at")?,
        last_step: row.number("last_step")?,
        wrong_tries: row.number("wrong_tries")?,
        locked_until: row.maybe_time("locked_until")?,
        recovery_hashes: hashes.as_chunks::<HASH_BYTES>().0.to_vec(),
        codes_made_at: row.time("codes_made_at")?,
    })
}

/// Stores an account's factor in place of any that it has, deferred.
pub fn replace(tx: &mut Tx, factor: &Factor) {
    let row = (
        factor.account.0,
        &factor.sealed_key,
        factor.language.tag(),
        factor.added_at,
        factor.last_step,
        factor.wrong_tries,
        factor.locked_until,
        factor.recovery_hashes.as_flattened(),
        factor.codes_made_at,
    );
    let head = "INSERT INTO second_factors (account_id, sealed_key, language, added_at, last_step, \
        wrong_tries, locked_until, recovery_hashes, codes_made_at) VALUES ";
    delete(tx, factor.account);
    Sql::new(head).value(row).defer(tx);
    accounts::set_has_second_factor(tx, factor.account, true);
}

/// Stores the tries and the recovery codes, deferred.
pub fn save(tx: &mut Tx, locked: &LockedFactor) {
    let factor = locked.held_by(tx);
    Sql::new("UPDATE second_factors SET last_step = ")
        .value(factor.last_step)
        .then(", wrong_tries = ")
        .value(factor.wrong_tries)
        .then(", locked_until = ")
        .value(factor.locked_until)
        .then(", recovery_hashes = ")
        .value(factor.recovery_hashes.as_flattened())
        .then(", codes_made_at = ")
        .value(factor.codes_made_at)
        .then(" WHERE account_id = ")
        .value(factor.account.0)
        .defer(tx);
}

/// Deletes an account's factor, if it has one, deferred.
pub fn delete(tx: &mut Tx, account: AccountId) {
    accounts::set_has_second_factor(tx, account, false);
    Sql::new("DELETE FROM second_factors WHERE account_id = ").value(account.0).defer(tx);
}

/// Stores the same key under another seal, unless the factor has been replaced since it was read.
pub async fn set_sealed_key(conn: &mut Conn, factor: &Factor, sealed: &str) -> Result<()> {
    let update = Sql::new("UPDATE second_factors SET sealed_key = ").value(sealed);
    let update = update.then(" WHERE account_id = ").value(factor.account.0);
    update.then(" AND sealed_key = ").value(&factor.sealed_key).execute(conn).await.map(drop)
}
