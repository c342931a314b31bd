//! The server settings under which a crash can undo a commit that was acknowledged.

use sqlx::Executor;

use super::{columns::Columns, conn::Conn};
use crate::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnsafeSetting {
    pub setting: &'static str,
    pub value: String,
    pub safe_value: &'static str,
}

const SELECT: &str = "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('innodb_flush_log_at_trx_commit', \
    'log_bin', 'sync_binlog', 'innodb_doublewrite', 'innodb_flush_method')";

/// Lists the server's settings that make a commit less than durable.
pub async fn check(conn: &mut Conn) -> Result<Vec<UnsafeSetting>> {
    let rows = conn.fetch_all(SELECT).await?;
    let settings = rows.iter().map(|row| Ok((row.text("Variable_name")?, row.text("Value")?)));
    let settings: Vec<(&str, &str)> = settings.collect::<Result<_>>()?;
    let judge = |pair: &(&str, &str)| {
        let (setting, safe_value) = match *pair {
            ("innodb_flush_log_at_trx_commit", "0" | "2") => {
                ("innodb_flush_log_at_trx_commit", "1")
            }
            ("sync_binlog", value) if value != "1" && settings.contains(&("log_bin", "ON")) => {
                ("sync_binlog", "1")
            }
            ("innodb_doublewrite", "OFF" | "DETECT_ONLY") => ("innodb_doublewrite", "ON"),
            ("innodb_flush_method", "nosync" | "littlesync") => ("innodb_flush_method", "O_DIRECT"),
            _ => return None,
        };
        Some(UnsafeSetting { setting, value: pair.1.to_owned(), safe_value })
    };
    Ok(settings.iter().filter_map(judge).collect())
}
