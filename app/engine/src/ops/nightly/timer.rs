//! Queues the backup and the audit when they are due, and raises an alert when one is overdue. Every
//! node runs this, so the alert comes even if no worker is left.

use std::time::Duration;

use dibs_infra::{
    Result,
    db::{self, Tx},
    jobs::{self, Job},
    locks,
};
use jiff::{SignedDuration, Timestamp};

use super::{
    schedule::{self, Schedule},
    store::{self, OVERDUE_AFTER, Task, TaskState},
};
use crate::ops::{
    context::OpsContext,
    jobs::{Audit, BackUp},
};

pub const EVERY: Duration = Duration::from_secs(60);
/// A task that has not succeeded is queued again after this long.
const RETRY_AFTER: SignedDuration = SignedDuration::from_hours(1);
const ALERT_EVERY: SignedDuration = SignedDuration::from_hours(24);

pub async fn tick(cx: OpsContext) -> Result<()> {
    let plan = schedule::current(&mut *cx.infra.db.conn().await?, &cx.state.nightly).await?;
    for (task, is_on) in [(Task::Backup, plan.backs_up), (Task::Audit, plan.audits)] {
        if is_on {
            attend(&cx, &plan, task).await?;
        }
    }
    Ok(())
}

async fn attend(cx: &OpsContext, plan: &Schedule, task: Task) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let (state, now) = lock(&mut tx, task).await?;
    let start = plan.last_start(&schedule::zone(&mut tx).await?, now);
    let is_due = state.queued_at.is_none_or(|queued_at| {
        queued_at < start || (state.waiting_since.is_some() && queued_at + RETRY_AFTER <= now)
    });
    if is_due {
        enqueue(&mut tx, task, state.waiting_since.unwrap_or(now)).await?;
    }
    let must_alert =
        state.is_overdue(now) && state.alerted_at.is_none_or(|time| time + ALERT_EVERY <= now);
    if must_alert {
        store::note_alerted(&mut tx, task).await?;
    }
    tx.commit().await?;
    if must_alert {
        let (name, hours) = (task.name(), OVERDUE_AFTER.as_hours());
        let why = state.failure.as_deref().unwrap_or("check that a worker is running");
        tracing::error!("the nightly {name} is more than {hours} hours overdue: {why}");
    }
    Ok(())
}

/// Queues a task now, whatever the schedule says.
pub async fn queue_now(cx: &OpsContext, task: Task) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let (state, now) = lock(&mut tx, task).await?;
    enqueue(&mut tx, task, state.waiting_since.unwrap_or(now)).await?;
    tx.commit().await
}

/// Takes a task's lock, and returns its state and MySQL's time. "Audit now" takes the same lock.
async fn lock(tx: &mut Tx, task: Task) -> Result<(TaskState, Timestamp)> {
    locks::take(tx, task.name(), 0).await?;
    Ok((store::state(tx, task).await?, db::now(tx).await?))
}

/// Queues a task's job, unless one is already queued or running.
async fn enqueue(tx: &mut Tx, task: Task, due_at: Timestamp) -> Result<()> {
    store::note_queued(tx, task, due_at).await?;
    match task {
        Task::Backup => enqueue_one(tx, BackUp {}).await,
        Task::Audit => enqueue_one(tx, Audit {}).await,
    }
}

async fn enqueue_one<J: Job>(tx: &mut Tx, job: J) -> Result<()> {
    match jobs::has_any(tx, J::QUEUE.name).await? {
        true => Ok(()),
        false => jobs::enqueue(tx, &[job], None).await,
    }
}
