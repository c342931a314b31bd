//! Work that follows a commit. A job is a row written in the business transaction. It runs under
//! a lease, at least once, so its handler must make its effect happen once.

mod dead;
mod worker;

use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

pub use self::{
    dead::{Dead, dead, remove_dead, retry_dead},
    worker::work,
};
use super::{db::Conn, sql::Sql};
use crate::{Error, Result};

/// How a handler's turn ended, when it did not fail.
pub enum Next {
    Done,
    /// There is more to do. Others in the queue get a turn first.
    Again(Duration),
    /// No number of tries would help.
    Dead(String),
}

/// With no `run_at`, they are due now.
pub async fn enqueue(
    tx: &mut Conn,
    queue: &str,
    jobs: &[impl Serialize + Sync],
    run_at: Option<Timestamp>,
) -> Result<()> {
    let mut insert = Sql::new("INSERT INTO jobs (queue, payload, run_at) VALUES ");
    for (index, job) in jobs.iter().enumerate() {
        let payload = serde_json::to_string(job).map_err(Error::failed)?;
        insert =
            insert.then(if index == 0 { "(" } else { ",(" }).value(queue).then(",").value(payload);
        insert = insert.then(",COALESCE(").value(run_at).then(",UTC_TIMESTAMP(3)))");
    }
    if !jobs.is_empty() {
        insert.execute(tx).await?;
    }
    Ok(())
}
