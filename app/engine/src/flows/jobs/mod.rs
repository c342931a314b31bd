//! Queues jobs and starts the workers and timers; and what the operator can do with dead jobs.

mod kinds;

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    id::AccountId,
    refusal::{Reason, Refusal},
};
use futures_util::FutureExt;
use jiff::Timestamp;

pub(crate) use self::kinds::{AUDIT_QUEUE, Job, QUEUES, WINNERS_QUEUE};
use super::{
    accounts::operator, checkout::lapses, coupons::expiry, distributions, orders, reconciler,
    sales, series, warm_up,
};
pub use crate::mechanisms::jobs::Dead;
use crate::{
    Engine, Error, Localizer, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        jobs::{self, Next},
    },
};

const WHILE_SUSPENDED: Duration = Duration::from_secs(60);
/// How often a worker looks for what the clock has ended.
const TICK: Duration = Duration::from_secs(1);
const ERASE_EVERY: Duration = Duration::from_secs(600);

/// The jobs must all be of one kind.
pub(crate) async fn enqueue(tx: &mut Conn, all: &[Job], run_at: Option<Timestamp>) -> Result<()> {
    jobs::enqueue(tx, all.first().map_or(("", 0), Job::queue), all, run_at).await
}

/// Makes this node a worker, until the engine stops.
pub fn start_workers(engine: &Engine, localizer: Arc<dyn Localizer>) {
    let engine = &engine.patient();
    let owned = engine.clone();
    let handler = Arc::new(move |payload: String| {
        let (engine, localizer) = (owned.clone(), localizer.clone());
        async move { parse(&payload)?.run(&engine, &*localizer).await.or_else(wait_if_suspended) }
            .boxed()
    });
    for (queue, places) in QUEUES {
        let (owned, handler) = (engine.clone(), handler.clone());
        engine.tasks.spawn(async move {
            jobs::work(&owned.db, queue, places, &*handler, &owned.stopping).await
        });
    }
    engine.repeat(TICK, |engine| async move { lapses::tidy(&engine, None).await });
    engine.repeat(TICK, |engine| async move { expiry::announce_due(&engine).await });
    engine.repeat(TICK, |engine| async move { orders::expire_due(&engine).await });
    engine.repeat(TICK, |engine| async move { sales::end_due(&engine).await });
    engine.repeat(TICK, |engine| async move { series::publish_due(&engine).await });
    engine.repeat(ERASE_EVERY, |engine| async move { distributions::erase_old(&engine).await });
    engine.repeat(reconciler::EVERY, |engine| async move { reconciler::gates(&engine).await });
    engine.repeat(warm_up::EVERY, |engine| async move { warm_up::run(&engine).await.map(drop) });
}

/// A suspended shop's jobs lose no tries, and go on when it is back.
fn wait_if_suspended(error: Error) -> Result<Next> {
    match error {
        Error::Refused(Refusal { reason: Some(Reason::ShopSuspended), .. }) => {
            Ok(Next::Again(WHILE_SUSPENDED))
        }
        error => Err(error),
    }
}

fn parse(payload: &str) -> Result<Job> {
    serde_json::from_str(payload).map_err(Error::failed)
}

/// A dead job's payload is cut short, but starts with this.
pub fn kind(job: &Dead) -> Option<&str> {
    job.payload.strip_prefix(r#"{"job":""#)?.split('"').next()
}

pub async fn dead(engine: &Engine, caller: AccountId, page: Page) -> Result<Paged<Dead>> {
    operator::require(engine, caller).await?;
    jobs::dead(&mut *engine.db.conn().await?, page).await
}

/// With no id, every dead job.
pub async fn retry(engine: &Engine, caller: AccountId, id: Option<u64>) -> Result<()> {
    operator::require(engine, caller).await?;
    jobs::retry_dead(&engine.db, id).await
}

pub async fn discard(engine: &Engine, caller: AccountId, id: u64) -> Result<()> {
    operator::require(engine, caller).await?;
    let mut tx = engine.db.begin().await?;
    if let Some(job) =
        jobs::remove_dead(&mut tx, id).await?.and_then(|payload| parse(&payload).ok())
    {
        job.abandon(&mut tx).await?;
    }
    tx.commit().await
}
