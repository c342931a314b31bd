//! The nightly backup and audit. Every node looks each minute whether one is due, and queues it as
//! a job under a lock, so one worker does it.

mod backing_up;
mod folder;
mod manage;
mod schedule;
mod store;
mod timer;

pub use self::{
    backing_up::note_backup,
    folder::KeptBackup,
    manage::{Overview, ScheduleInput, Summary, back_up_now, overview, save},
    schedule::{MAX_KEPT, NightlyOptions, Schedule},
    store::LastBackup,
};
pub(super) use self::{
    backing_up::run as back_up,
    manage::summary,
    store::last_backup,
    timer::{EVERY, tick},
};
