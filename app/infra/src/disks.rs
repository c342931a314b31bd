//! Free disk space. Each disk has a reserve that bulk writes leave alone, so that they are refused
//! while there is still room for the small commits that people are waiting for.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use rustix::fs::{StatVfsMountFlags, statvfs};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A disk with less than this counts as full, since InnoDB grows a file by this much at a time.
const FULL_BYTES: u64 = 4 << 20;
/// Unless it is set, a disk's reserve is this part of it, up to `MAX_RESERVE_BYTES`.
const RESERVE_DIVISOR: u64 = 20;
const MAX_RESERVE_BYTES: u64 = 1 << 30;
/// Unless it is set, the warning comes when this many times the reserve is left.
const WARNING_FACTOR: u64 = 3;

/// Measures this node's disks. The two limits are for the data folder's disk, and any other disk
/// has the defaults.
#[derive(Clone, Debug)]
pub struct Disks {
    pub data_folder: PathBuf,
    pub reserve_bytes: Option<u64>,
    pub warning_bytes: Option<u64>,
}

/// Says how short of space a disk is, from the best state to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pressure {
    Normal,
    Low,
    /// Only the reserve is left, so bulk writes are refused.
    InReserve,
    Full,
}

/// Describes the disk under one folder. Nodes' reports store it, so a field may never be renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiskSpace {
    pub path: String,
    /// Folders on one disk have the same device.
    pub device: u64,
    pub total_bytes: u64,
    pub free_bytes: u64,
    pub reserve_bytes: u64,
    pub warning_bytes: u64,
}

impl DiskSpace {
    pub fn pressure(&self) -> Pressure {
        match self.free_bytes {
            ..FULL_BYTES => Pressure::Full,
            free if free < self.reserve_bytes => Pressure::InReserve,
            free if free < self.warning_bytes => Pressure::Low,
            _ => Pressure::Normal,
        }
    }

    /// Says whether `bytes` more would leave the reserve free.
    pub fn has_room_for(&self, bytes: u64) -> bool {
        self.free_bytes >= self.reserve_bytes.saturating_add(bytes)
    }
}

impl std::fmt::Display for DiskSpace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (path, free, reserve) = (&self.path, self.free_bytes >> 20, self.reserve_bytes >> 20);
        write!(formatter, "{path} has {free} MB free, and a reserve of {reserve} MB")
    }
}

impl Disks {
    /// Measures the disk that holds a folder, or would hold it once it is made. Returns `None` for
    /// one that is read-only or tells no size, since nothing can be known to fill it.
    pub fn measure(&self, folder: &Path) -> Option<DiskSpace> {
        let (existing, device) = locate(folder)?;
        let stats = statvfs(existing).ok()?;
        if stats.f_blocks == 0 || stats.f_flag.contains(StatVfsMountFlags::RDONLY) {
            return None;
        }
        let total_bytes = stats.f_blocks.saturating_mul(stats.f_frsize);
        let has_no_inode = stats.f_files > 0 && stats.f_favail == 0;
        let free_blocks = if has_no_inode { 0 } else { stats.f_bavail };
        let is_data_disk = self.is_on_data_disk(existing);
        let usual = (total_bytes / RESERVE_DIVISOR).min(MAX_RESERVE_BYTES);
        let reserve_bytes =
            self.reserve_bytes.filter(|_| is_data_disk).unwrap_or(usual).max(FULL_BYTES);
        let warning_bytes = self.warning_bytes.filter(|_| is_data_disk);
        Some(DiskSpace {
            path: folder.display().to_string(),
            device,
            total_bytes,
            free_bytes: free_blocks.saturating_mul(stats.f_frsize),
            reserve_bytes,
            warning_bytes: warning_bytes.unwrap_or(reserve_bytes.saturating_mul(WARNING_FACTOR)),
        })
    }

    pub fn is_on_data_disk(&self, folder: &Path) -> bool {
        let device = |folder: &Path| locate(folder).map(|(_, device)| device);
        device(folder) == device(&self.data_folder)
    }

    pub fn data(&self) -> Option<DiskSpace> {
        self.measure(&self.data_folder)
    }

    pub fn temporary(&self) -> Option<DiskSpace> {
        self.measure(&std::env::temp_dir())
    }

    /// Refuses unless the temporary folder has room for `bytes` more.
    pub fn require_temporary(&self, bytes: u64) -> Result<()> {
        require(self.temporary(), bytes)
    }

    /// Refuses unless the data folder has room for `bytes` more.
    pub(crate) fn require_data(&self, bytes: u64) -> Result<()> {
        require(self.data(), bytes)
    }
}

/// Returns the folder, or else the nearest one above it that exists, with its device.
fn locate(folder: &Path) -> Option<(&Path, u64)> {
    folder.ancestors().find_map(|path| Some((path, path.metadata().ok()?.dev())))
}

fn require(space: Option<DiskSpace>, bytes: u64) -> Result<()> {
    let Some(space) = space.filter(|space| !space.has_room_for(bytes)) else { return Ok(()) };
    tracing::warn!(bytes, "a bulk write was refused for lack of disk space: {space}");
    Err(Error::low_disk_space())
}
