//! Watches the disks under a node's folders, and raises an alert as one fills.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use dibs_infra::{
    Result,
    disks::{DiskSpace, Pressure},
};
use serde::{Deserialize, Serialize};
use tokio::{sync::Mutex, task::spawn_blocking, time::timeout};

use crate::ops::context::OpsContext;

const CHECK_EVERY: Duration = Duration::from_secs(2);
const REMIND_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
/// The backups' disk is left out if it takes longer than this to answer.
const BACKUPS_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Folder {
    Data,
    Temporary,
    Backups,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FolderSpace {
    pub folder: Folder,
    pub space: DiskSpace,
}

/// Holds the pressure that each folder's last alert told of, and when that was.
type Alerted = Mutex<HashMap<Folder, (Pressure, Instant)>>;

/// Measures the disk under each of this node's folders.
pub async fn measure(cx: &OpsContext) -> Vec<FolderSpace> {
    let backups = timeout(BACKUPS_TIMEOUT, measure_backups(cx)).await.ok().flatten();
    let all = [
        (Folder::Data, cx.infra.disks.data()),
        (Folder::Temporary, cx.infra.disks.temporary()),
        (Folder::Backups, backups),
    ];
    let known = |(folder, space): (Folder, Option<DiskSpace>)| {
        space.map(|space| FolderSpace { folder, space })
    };
    all.into_iter().filter_map(known).collect()
}

/// The backups may be on a network disk that hangs, so this ties up one thread at most.
async fn measure_backups(cx: &OpsContext) -> Option<DiskSpace> {
    let turn = cx.state.backup_disk_turn.clone().lock_owned().await;
    let (disks, place) = (cx.infra.disks.clone(), cx.state.nightly.folder.clone());
    spawn_blocking(move || (disks.measure(&place), turn).0).await.ok().flatten()
}

/// Returns the first folder on each disk, so that one disk gives one warning.
pub fn one_per_disk(all: &[FolderSpace]) -> Vec<&FolderSpace> {
    let mut firsts: Vec<&FolderSpace> = Vec::new();
    for one in all {
        if firsts.iter().all(|first| first.space.device != one.space.device) {
            firsts.push(one);
        }
    }
    firsts
}

pub fn start_watching(cx: &OpsContext) {
    cx.infra.background.repeat(CHECK_EVERY, (cx.clone(), Arc::<Alerted>::default()), check);
}

/// Logs an error when a disk's pressure rises, and each day while it lasts.
async fn check((cx, alerted): (OpsContext, Arc<Alerted>)) -> Result<()> {
    let all = measure(&cx).await;
    let mut alerted = alerted.lock().await;
    for FolderSpace { folder, space } in one_per_disk(&all) {
        let (pressure, name) = (space.pressure(), <&str>::from(*folder));
        let state = match pressure {
            Pressure::Normal => {
                if alerted.remove(folder).is_some() {
                    tracing::info!("the {name} folder's disk has room again: {space}");
                }
                continue;
            }
            Pressure::Low => "is running low",
            Pressure::InReserve => "is nearly full, so bulk writes to it are refused",
            Pressure::Full => "is full",
        };
        let is_news = alerted
            .get(folder)
            .is_none_or(|(told, time)| pressure > *told || time.elapsed() > REMIND_EVERY);
        if is_news {
            alerted.insert(*folder, (pressure, Instant::now()));
            tracing::error!("the {name} folder's disk {state}: {space}");
        }
    }
    Ok(())
}
