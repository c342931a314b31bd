//! The folder of nightly backups. Only a file with a name that is given here is ever counted or
//! deleted, and a file gets such a name only once it is whole.

use std::{
    fs::{self, DirBuilder},
    io::{self, ErrorKind},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp, civil::DateTime, tz::TimeZone};

use crate::ops::backup;

/// A backup's name, which has its time in UTC.
const NAME: &str = "nightly-%Y-%m-%d-%H%M%S.backup";

pub struct KeptBackup {
    pub name: String,
    pub taken_at: Timestamp,
    pub bytes: u64,
}

/// Lists a folder's backups, newest first.
pub fn list(folder: &Path) -> io::Result<Vec<KeptBackup>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let taken_at = TimeZone::UTC.to_timestamp(DateTime::strptime(NAME, &name).ok()?).ok()?;
        let about = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(KeptBackup { name, taken_at, bytes: about.len() })
    };
    let mut backups = Vec::from_iter(entries.flatten().filter_map(read));
    backups.sort_by_key(|kept| std::cmp::Reverse(kept.taken_at));
    Ok(backups)
}

/// Makes the folder ready, and returns the path for its next backup. That sorts after all the
/// others even if the clock has gone back, so the newest is never the one that is deleted.
pub fn prepare(folder: &Path, now: Timestamp) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    backup::delete_abandoned_drafts(folder)?;
    let after_newest = list(folder)?.first().map(|it| it.taken_at + SignedDuration::from_secs(1));
    let time = after_newest.map_or(now, |after| after.max(now));
    Ok(folder.join(time.strftime(NAME).to_string()))
}

/// Deletes all but the newest `keep` backups.
pub fn prune(folder: &Path, keep: u32) -> io::Result<()> {
    let old = list(folder)?.into_iter().skip(keep.max(1) as usize);
    old.map(|kept| folder.join(kept.name)).try_for_each(fs::remove_file)
}
