//! Lets the operator see and change what runs each night.

use dibs_domain::{id::AccountId, local_time, refusal::At, text};
use dibs_infra::{
    Error, Result, boxed,
    db::Conn,
    jobs::{self, Job},
};
use jiff::tz::TimeZone;
use tokio::task::spawn_blocking;

use super::{
    folder::{self, KeptBackup},
    schedule::{self, MAX_KEPT, NightlyOptions, Schedule},
    store::{self, LastBackup, Task},
    timer,
};
use crate::{
    identity::operator,
    ops::{context::OpsContext, jobs::BackUp},
};

/// Says how the nightly tasks stand.
pub struct Summary {
    pub schedule: Schedule,
    pub last_backup: Option<LastBackup>,
    /// Why the last backup failed, if it did.
    pub backup_failure: Option<String>,
    /// Whether a backup is queued or being written.
    pub is_backing_up: bool,
    pub is_backup_overdue: bool,
    pub is_audit_overdue: bool,
}

/// Holds what the operator's page of backups shows.
pub struct Overview {
    pub summary: Summary,
    pub options: NightlyOptions,
    /// The zone of the schedule's time.
    pub zone: TimeZone,
    /// The backups in this node's folder, or why that cannot be read.
    pub kept: Result<Vec<KeptBackup>, String>,
}

/// Holds a schedule as the operator typed it.
pub struct ScheduleInput<'a> {
    pub backs_up: bool,
    pub audits: bool,
    pub keep: &'a str,
    pub time: &'a str,
}

pub async fn summary(cx: &OpsContext, conn: &mut Conn) -> Result<Summary> {
    let (plan, now) = (schedule::current(conn, &cx.state.nightly).await?, cx.infra.now());
    let backups = store::state(conn, Task::Backup).await?;
    Ok(Summary {
        schedule: plan,
        last_backup: store::last_backup(conn).await?,
        is_backing_up: jobs::has_any(conn, BackUp::QUEUE.name).await?,
        is_backup_overdue: plan.backs_up && backups.is_overdue(now),
        is_audit_overdue: plan.audits && store::state(conn, Task::Audit).await?.is_overdue(now),
        backup_failure: backups.failure,
    })
}

#[boxed]
pub async fn overview(cx: &OpsContext, caller: AccountId) -> Result<Overview> {
    operator::require(&cx.identity, caller).await?;
    let options = cx.state.nightly.clone();
    let place = options.folder.clone();
    let kept = spawn_blocking(move || folder::list(&place)).await.map_err(Error::failed)?;
    let conn = &mut *cx.infra.db.conn().await?;
    Ok(Overview {
        summary: summary(cx, conn).await?,
        options,
        zone: schedule::zone(conn).await?,
        kept: kept.map_err(|error| error.to_string()),
    })
}

/// Stores the schedule, and queues whatever that makes due. A part that a variable sets keeps its
/// stored value, for when the variable is gone.
#[boxed]
pub async fn save(cx: &OpsContext, caller: AccountId, input: &ScheduleInput<'_>) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    let (fixed, mut conn) = (&cx.state.nightly, cx.infra.db.conn().await?);
    let mut plan = schedule::stored(&mut conn).await?;
    if fixed.backs_up.is_none() {
        plan.backs_up = input.backs_up;
    }
    if fixed.audits.is_none() {
        plan.audits = input.audits;
    }
    if fixed.time.is_none() {
        plan.time = local_time::time_of_day(input.time).at("time")?;
    }
    if fixed.keep.is_none() {
        plan.keep =
            text::within(text::whole_number(input.keep).at("keep")?, 1..=MAX_KEPT).at("keep")?;
    }
    schedule::save(&mut conn, &plan).await?;
    drop(conn);
    timer::tick(cx.clone()).await
}

/// Queues a backup, unless one is already queued. It counts among those that are kept.
#[boxed]
pub async fn back_up_now(cx: &OpsContext, caller: AccountId) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    timer::queue_now(cx, Task::Backup).await
}
