//! The SQL for the numbers that replied STOP, and for the tries of each text.

use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

pub async fn countries_of_shops(conn: &mut Conn) -> Result<Vec<String>> {
    let select =
        Sql::new("SELECT DISTINCT country FROM shops WHERE is_suspended = FALSE ORDER BY country");
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok(row.text("country")?.to_owned())).collect()
}

pub async fn add_stop(conn: &mut Conn, number: &str) -> Result<()> {
    let insert =
        Sql::new("INSERT IGNORE INTO text_stops (created_at, phone) VALUES (UTC_TIMESTAMP(3), ");
    insert.value(number).then(")").execute(conn).await.map(drop)
}

pub async fn remove_stop(conn: &mut Conn, number: &str) -> Result<()> {
    Sql::new("DELETE FROM text_stops WHERE phone = ").value(number).execute(conn).await.map(drop)
}

pub async fn has_stopped(conn: &mut Conn, number: &str) -> Result<bool> {
    let select = Sql::new("SELECT 1 FROM text_stops WHERE phone = ").value(number);
    Ok(!select.fetch(conn).await?.is_empty())
}

/// Returns how many tries of a text may have reached its recipient.
pub async fn tries(conn: &mut Conn, id: &str) -> Result<u32> {
    let select = Sql::new("SELECT tries FROM text_tries WHERE text_id = ").value(id);
    select.fetch(conn).await?.first().map_or(Ok(0), |row| row.number("tries"))
}

pub fn add_try(tx: &mut Tx, id: &str) {
    let insert = Sql::new("INSERT INTO text_tries (tried_at, text_id) VALUES (UTC_TIMESTAMP(3), ");
    let insert = insert.value(id).then(") ON DUPLICATE KEY UPDATE ");
    insert.then("tries = tries + 1, tried_at = UTC_TIMESTAMP(3)").defer(tx);
}

/// Takes back a try that certainly sent nothing.
pub fn remove_try(tx: &mut Tx, id: &str) {
    let update = Sql::new("UPDATE text_tries SET tries = tries - 1 WHERE tries > 0 AND text_id = ");
    update.value(id).defer(tx);
}

pub const SWEEP_TRIES: &str =
    "DELETE FROM text_tries WHERE tried_at < UTC_TIMESTAMP(3) - INTERVAL 7 DAY LIMIT ?";
