//! Work that follows a commit. A job is a row written in the transaction that calls for it. It
//! runs under a lease, at least once, so its handler must make its effect happen only once.

mod backlog;
mod dead;
mod queue;
mod registry;
mod running;
mod turns;
mod waking;
mod worker;

pub use self::{
    backlog::{Backlog, backlog, has_any},
    dead::{DEAD_KEPT_DAYS, DeadJob, dead, retry_dead},
    queue::{Job, Next, Queue, enqueue, enqueue_deferred, enqueue_deferred_after, enqueue_in_lane},
    registry::Registry,
    waking::Wakers,
    worker::Throttle,
};
