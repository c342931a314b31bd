//! How the installation is doing.

mod monitor;
mod nodes;
mod report;

pub(super) use self::nodes::SWEEP_NODES;
pub use self::{
    monitor::start_monitor,
    report::{NodeStatus, Status, get, measure},
};
