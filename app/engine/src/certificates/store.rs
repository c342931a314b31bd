//! The `certificates` table.

use dibs_infra::{
    Error, Result,
    acme::Failure,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde_json::json;
use sqlx::mysql::MySqlRow;

use super::{
    row::{Row, Subject},
    schedule::Schedule,
};

/// Deletes the rows of domains and authorities that no node has used for a long time.
pub const SWEEP: &str = "DELETE FROM certificates \
    WHERE next_try_at < UTC_TIMESTAMP(3) - INTERVAL 90 DAY ORDER BY domain, authority LIMIT ?";

pub async fn get(conn: &mut Conn, subject: &Subject) -> Result<Option<Row>> {
    Ok(select(conn, only(subject)).await?.pop())
}

pub async fn lock(tx: &mut Tx, subject: &Subject) -> Result<Option<Row>> {
    Ok(select(tx, only(subject).then(" FOR UPDATE")).await?.pop())
}

pub async fn lock_all(tx: &mut Tx) -> Result<Vec<Row>> {
    select(tx, Sql::new(" FOR UPDATE")).await
}

/// Adds a row whose first try is due, unless there is one.
pub async fn add(conn: &mut Conn, subject: &Subject, now: Timestamp) -> Result<()> {
    let head = "INSERT INTO certificates (domain, authority, earliest_try_at, next_try_at) VALUES ";
    let rows = [(&subject.domain, &subject.authority, now, now)];
    Sql::insert(conn, head, rows, " ON DUPLICATE KEY UPDATE tries = tries").await
}

/// Stores the start of a try, with the key of the account that makes it.
pub async fn start_try(tx: &mut Tx, row: &Row) -> Result<()> {
    let set = schedule(&row.schedule).then(", account_key = ").value(&row.sealed_account_key);
    update(tx, &row.subject, set).await
}

pub async fn publish_challenge(conn: &mut Conn, subject: &Subject, answer: &str) -> Result<()> {
    update(conn, subject, Sql::new("key_authorization = ").value(answer)).await
}

pub async fn succeed(conn: &mut Conn, row: &Row, chain: &str, sealed_key: &str) -> Result<()> {
    let set = schedule(&row.schedule).then(", key_authorization = NULL, failure = NULL, chain = ");
    update(conn, &row.subject, set.value(chain).then(", private_key = ").value(sealed_key)).await
}

pub async fn fail(conn: &mut Conn, row: &Row, failure: &Failure) -> Result<()> {
    let set = schedule(&row.schedule).then(", key_authorization = NULL, failure = ");
    let set = set.value(json!(failure).to_string());
    update(conn, &row.subject, set).await
}

/// Brings the try after a failed one forward, as far as the authority's limits allow.
pub async fn hurry(conn: &mut Conn, subject: &Subject) -> Result<()> {
    let set = Sql::new("next_try_at = IF(tries > 0, earliest_try_at, next_try_at)");
    update(conn, subject, set).await
}

/// Deletes the certificate, and makes a new one due.
pub async fn discard(tx: &mut Tx, subject: &Subject) -> Result<()> {
    let set = Sql::new("chain = NULL, private_key = NULL, next_try_at = earliest_try_at");
    update(tx, subject, set).await
}

pub async fn save_keys(tx: &mut Tx, row: &Row) -> Result<()> {
    let set = Sql::new("account_key = ").value(&row.sealed_account_key);
    update(tx, &row.subject, set.then(", private_key = ").value(&row.sealed_key)).await
}

fn schedule(it: &Schedule) -> Sql {
    let set = Sql::new("tries = ").value(it.tries);
    let set = set.then(", recent_tries = ").value(json!(it.recent_tries).to_string());
    let set = set.then(", earliest_try_at = ").value(it.earliest_try_at);
    set.then(", next_try_at = ").value(it.next_try_at)
}

fn only(subject: &Subject) -> Sql {
    let condition = Sql::new(" WHERE domain = ").value(&subject.domain);
    condition.then(" AND authority = ").value(&subject.authority)
}

async fn update(conn: &mut Conn, subject: &Subject, assignments: Sql) -> Result<()> {
    let update = Sql::new("UPDATE certificates SET ").part(&assignments).part(&only(subject));
    update.execute(conn).await.map(drop)
}

async fn select(conn: &mut Conn, rest: Sql) -> Result<Vec<Row>> {
    let rows = Sql::new("SELECT * FROM certificates").part(&rest).fetch(conn).await?;
    rows.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<Row> {
    let text = |column: &str| row.maybe_text(column).map(|text| text.map(str::to_owned));
    let failure = row.maybe_text("failure")?.map(serde_json::from_str::<Failure>);
    Ok(Row {
        subject: Subject {
            domain: row.text("domain")?.to_owned(),
            authority: row.text("authority")?.to_owned(),
        },
        sealed_account_key: text("account_key")?,
        sealed_key: text("private_key")?,
        chain: text("chain")?,
        key_authorization: text("key_authorization")?,
        failure: failure.transpose().map_err(Error::failed)?,
        schedule: Schedule {
            tries: row.number("tries")?,
            recent_tries: row.json("recent_tries")?,
            earliest_try_at: row.time("earliest_try_at")?,
            next_try_at: row.time("next_try_at")?,
        },
    })
}
