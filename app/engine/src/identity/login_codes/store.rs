//! The `login_codes` table.

use std::collections::HashMap;

use anyhow::anyhow;
use dibs_domain::{contact::Contact, holder::Holder, id::AccountId};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

use super::{
    code::{LoginCode, Origin},
    id::Key,
};

/// Deletes the codes that count towards no limit any more: see `COUNTED_FOR`.
pub const SWEEP_CODES: &str = "DELETE FROM login_codes \
    WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 25 HOUR ORDER BY created_at LIMIT ?";

/// What one IP address has had sent by one channel, lately.
#[derive(Clone, Copy)]
pub struct NetworkUsage {
    pub sent: u32,
    pub unused: u32,
    pub first_at: Timestamp,
}

pub async fn among(conn: &mut Conn, ids: &[u64]) -> Result<Vec<LoginCode>> {
    fetch(conn, select("PRIMARY", "c.id").among(ids)).await
}

pub async fn to_recipients(conn: &mut Conn, recipients: &[String]) -> Result<Vec<LoginCode>> {
    fetch(conn, select("by_recipient", "recipient").among(recipients)).await
}

pub async fn to_mailboxes(conn: &mut Conn, mailboxes: &[Key]) -> Result<Vec<LoginCode>> {
    fetch(conn, select("by_mailbox", "mailbox").among(mailboxes)).await
}

/// Starts a look-up by one column. It names the indexes, since a crowd can fill a table that MySQL's
/// statistics still take for empty.
fn select(index: &'static str, column: &'static str) -> Sql {
    Sql::new(
        "SELECT c.id, recipient, seed, mailbox, network, c.browser, c.created_at, sends, sent_at, \
         wrong_tries, used_at, form, session_id, s.account_id FROM login_codes c FORCE INDEX (",
    )
    .then(index)
    .then(") LEFT JOIN sessions s FORCE INDEX (PRIMARY) ON s.id = session_id WHERE ")
    .then(column)
}

async fn fetch(conn: &mut Conn, select: Sql) -> Result<Vec<LoginCode>> {
    select.fetch(conn).await?.iter().map(read).collect()
}

fn read(row: &MySqlRow) -> Result<LoginCode> {
    let to = Holder::try_from(row.text("recipient")?.to_owned()).and_then(Contact::try_from);
    Ok(LoginCode {
        id: row.try_get("id")?,
        to: to.map_err(|why| anyhow!(why))?,
        seed: key(row, "seed")?,
        origin: Origin {
            mailbox: key(row, "mailbox")?,
            network: maybe_key(row, "network")?,
            browser: maybe_key(row, "browser")?,
        },
        created_at: row.time("created_at")?,
        sends: row.try_get("sends")?,
        sent_at: row.time("sent_at")?,
        wrong_tries: row.try_get("wrong_tries")?,
        used_at: row.maybe_time("used_at")?,
        form: maybe_key(row, "form")?,
        session: maybe_key(row, "session_id")?,
        account: row.maybe_id("account_id", AccountId)?,
    })
}

fn key(row: &MySqlRow, column: &str) -> Result<Key> {
    Key::try_from(row.try_get::<&[u8], _>(column)?).map_err(Error::failed)
}

fn maybe_key(row: &MySqlRow, column: &str) -> Result<Option<Key>> {
    let bytes = row.try_get::<Option<&[u8]>, _>(column)?;
    bytes.map(Key::try_from).transpose().map_err(Error::failed)
}

/// Counts the codes that each network has asked for after `since`. Those with none are left out.
pub async fn usage(
    conn: &mut Conn,
    networks: &[Key],
    since: Timestamp,
) -> Result<HashMap<Key, NetworkUsage>> {
    if networks.is_empty() {
        return Ok(HashMap::new());
    }
    let select = Sql::new(
        "SELECT network, SUM(sends) AS sent, SUM(IF(used_at IS NULL, sends, 0)) AS unused, \
         MIN(created_at) AS first_at FROM login_codes FORCE INDEX (by_network) WHERE network",
    );
    let select = select.among(networks).then(" AND created_at > ").value(since);
    let read = |row: &MySqlRow| -> Result<(Key, NetworkUsage)> {
        let (sent, unused) = (row.number("sent")?, row.number("unused")?);
        Ok((key(row, "network")?, NetworkUsage { sent, unused, first_at: row.time("first_at")? }))
    };
    select.then(" GROUP BY network").fetch(conn).await?.iter().map(read).collect()
}

/// Stores new codes, and the sends of older ones, deferred.
pub fn save_sends<'a>(tx: &mut Tx, codes: impl Iterator<Item = &'a LoginCode>) {
    save(tx, codes, " ON DUPLICATE KEY UPDATE sends = VALUES(sends), sent_at = VALUES(sent_at)");
}

/// Stores the tries and the uses of codes, deferred.
pub fn save_tries<'a>(tx: &mut Tx, codes: impl Iterator<Item = &'a LoginCode>) {
    let changes = " ON DUPLICATE KEY UPDATE wrong_tries = VALUES(wrong_tries), \
        used_at = VALUES(used_at), form = VALUES(form), session_id = VALUES(session_id)";
    save(tx, codes, changes);
}

/// Sending and trying run under different locks, so each changes only its own columns. Both write
/// in id order, so that they cannot deadlock.
fn save<'a>(tx: &mut Tx, codes: impl Iterator<Item = &'a LoginCode>, changes: &'static str) {
    let mut codes = Vec::from_iter(codes);
    codes.sort_by_key(|code| code.id);
    let rows = codes.into_iter().map(|code| {
        let Origin { mailbox, network, browser } = code.origin;
        (
            code.id,
            code.to.to_string(),
            code.seed,
            mailbox,
            network,
            browser,
            code.created_at,
            code.sends,
            code.sent_at,
            code.wrong_tries,
            code.used_at,
            code.form,
            code.session,
        )
    });
    let head = "INSERT INTO login_codes (id, recipient, seed, mailbox, network, browser, created_at, \
        sends, sent_at, wrong_tries, used_at, form, session_id) VALUES ";
    Sql::defer_insert(tx, head, rows, changes);
}

/// Deletes the codes that went to an account's verified addresses and numbers. It must run before
/// those are released.
pub async fn erase_of_account(tx: &mut Tx, account: AccountId) -> Result<()> {
    let select = Sql::new(
        "SELECT CONCAT('email:', email) AS own FROM verified_emails WHERE account_id = ",
    )
    .value(account.0)
    .then(" UNION ALL SELECT CONCAT('phone:', phone) FROM verified_phones WHERE account_id = ")
    .value(account.0);
    let rows = select.fetch(tx).await?;
    let own = rows.iter().map(|row| row.text("own")).collect::<Result<Vec<&str>>>()?;
    Sql::new("DELETE FROM login_codes WHERE recipient").among(own).defer(tx);
    Ok(())
}
