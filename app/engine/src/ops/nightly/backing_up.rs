//! The job that writes a backup to the folder, and deletes the oldest.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use dibs_infra::{
    Error, Infra, Result, boxed,
    db::{CircuitBreaker, Db},
    jobs::Next,
};
use sqlx::mysql::MySqlConnectOptions;
use tokio::{runtime::Handle, task::spawn_blocking, time::timeout};
use tokio_util::sync::CancellationToken;

use super::{
    folder, schedule,
    store::{self, Task},
};
use crate::ops::{backup, context::OpsState};

/// A backup that takes longer is given up, since its connection has no other time limit.
const MAX_DURATION: Duration = Duration::from_secs(5 * 60 * 60);

/// Takes one backup and records how it went. A failure ends the job too: the timer queues the next
/// try after an hour, where a job's quick retries would fill the disk over and over.
pub async fn run(infra: Arc<Infra>, state: Arc<OpsState>) -> Result<Next> {
    let mut conn = infra.db.conn().await?;
    // A backup contains the job that was writing it, so a restored installation finds that job
    // queued. It must not run there.
    if store::state(&mut conn, Task::Backup).await?.queued_at.is_none() {
        return Ok(Next::Done);
    }
    let keep = schedule::current(&mut conn, &state.nightly).await?.keep;
    drop(conn);

    // Compressing and writing block, so they get a thread. It stops if the job is dropped.
    let (runtime, dropped) = (Handle::current(), CancellationToken::new());
    let _stop_when_dropped = dropped.clone().drop_guard();
    let shared = (infra.clone(), state.clone());
    let written = spawn_blocking(move || {
        let work = Box::pin(write_and_prune(&shared.0, &shared.1, keep));
        runtime.block_on(dropped.run_until_cancelled(work))
    });
    match written.await.map_err(Error::failed)? {
        Some(Ok((path, bytes))) => {
            let (node, path) = (state.node_name(), path.display().to_string());
            tracing::info!(bytes, "backed up to {path}");
            store::note_written(&mut *infra.db.conn().await?, node, &path, bytes).await?;
        }
        Some(Err(error)) => {
            let why = format!("{error:#}");
            tracing::error!("the backup failed: {why}");
            store::note_failed(&mut *infra.db.conn().await?, &why).await?;
        }
        None => {}
    }
    Ok(Next::Done)
}

/// Returns the new backup's path and size. No backup is deleted to make room for it, except those
/// that are already beyond the number to keep.
async fn write_and_prune(
    infra: &Infra,
    state: &OpsState,
    keep: u32,
) -> anyhow::Result<(PathBuf, u64)> {
    let (place, disks) = (&state.nightly.folder, Some(&*infra.disks));
    let path = folder::prune(place, keep).and_then(|()| folder::prepare(place, infra.now()));
    let path = path.with_context(|| format!("could not use the folder {}", place.display()))?;
    let progress = &mut |_: &str, _: u64| {};
    let write = backup::write_file(&state.database, infra.secret.reveal(), &path, disks, progress);
    let written = timeout(MAX_DURATION, write).await.context("it took over five hours")??;
    if let Err(error) = folder::prune(place, keep) {
        tracing::error!("an old backup in {} could not be deleted: {error}", place.display());
    }
    Ok((path, written.bytes))
}

/// Records a backup that a command has written, for the status page. A failure is only logged,
/// since the backup is good.
#[boxed]
pub async fn note_backup(database: &MySqlConnectOptions, path: &Path, bytes: u64) {
    let (db, path) =
        (Db::new(database.clone(), CircuitBreaker::default()), path.display().to_string());
    let note = async { store::note_written(&mut *db.conn().await?, "", &path, bytes).await };
    if let Err(error) = note.await {
        tracing::warn!("the status page will not show this backup: {error}");
    }
}
