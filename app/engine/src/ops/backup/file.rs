//! Puts a backup on disk, whole or not at all.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};
use dibs_backup::Progress;
use dibs_infra::disks::Disks;
use sqlx::mysql::MySqlConnectOptions;

use super::writing;

/// Starts the name of a backup that is still being written.
const DRAFT_PREFIX: &str = ".dibs-partial-";

pub struct Written {
    pub rows: u64,
    pub bytes: u64,
}

/// Writes a backup to a new file at the absolute `path`. The file appears only once it is complete,
/// and only its owner can read it. With `disks`, it fails if it would use its disk's reserve.
pub async fn write_file(
    database: &MySqlConnectOptions,
    secret: &str,
    path: &Path,
    disks: Option<&Disks>,
    progress: Progress<'_>,
) -> Result<Written> {
    let folder = path.parent().context("give the name of a file")?;
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder);
    let draft = draft.with_context(|| format!("could not write {}", path.display()))?;
    // The lock tells this draft from one whose process was killed. Some file systems have no locks.
    _ = draft.as_file().try_lock();
    let out = WithinReserve { file: draft.as_file(), folder, disks };
    let rows = Box::pin(writing::write(database, secret, out, progress)).await?;
    draft.as_file().sync_all()?;
    let bytes = draft.persist_noclobber(path)?.metadata()?.len();
    File::open(folder)?.sync_all()?;
    Ok(Written { rows, bytes })
}

/// Deletes the drafts in a folder that no process is writing any more.
pub fn delete_abandoned_drafts(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && let Ok(draft) = File::options().write(true).open(entry.path())
            && !matches!(draft.try_lock(), Err(TryLockError::WouldBlock))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Writes to a file for as long as that leaves its disk's reserve free.
struct WithinReserve<'a> {
    file: &'a File,
    folder: &'a Path,
    disks: Option<&'a Disks>,
}

impl Write for WithinReserve<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.disks.and_then(|disks| disks.measure(self.folder)) {
            Some(space) if !space.has_room_for(bytes.len() as u64) => {
                Err(io::Error::other(format!("the disk has no room for the backup: {space}")))
            }
            _ => self.file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
