//! How the installation is doing.

mod disks;
mod monitor;
mod nodes;
mod report;

pub(super) use self::nodes::SWEEP_NODES;
pub use self::{
    disks::{Folder, FolderSpace, one_per_disk},
    monitor::start_monitor,
    report::{NodeStatus, Status, get, measure},
};
