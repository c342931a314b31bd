//! Turns away made-up ids with a Bloom filter in each node's memory, and no more than five queries
//! a second.
//!
//! An id is recorded when its draft is made, and [`wait_until_known`] passes before it is
//! published. A miss is trusted only if the filter caught up with MySQL more recently than that
//! wait. So nothing public is ever missed, whatever any clock says or Redis holds.

use crate::{
    Result,
    db::{Db, Tx},
    locks,
    sql::Sql,
};
use dibs_domain::refusal::Code;
use fastbloom::AtomicBloomFilter;
use std::time::{Duration, Instant};
use tokio::{
    sync::Mutex,
    time::{sleep, timeout},
};

const FRESH_FOR: Duration = Duration::from_millis(200);
const MAX_WAIT: Duration = Duration::from_secs(4);
/// With a million ids, one made-up id in 3,000 gets through to MySQL.
const BITS: usize = 1 << 24;
const EXPECTED_IDS: usize = 1_000_000;
const ROWS_PER_QUERY: usize = 20_000;

pub(crate) struct PublicIds {
    filter: AtomicBloomFilter,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The last row that was read: its number and id.
    last: Option<(u64, u64)>,
    /// The filter has every id that was committed before this.
    complete_at: Option<Instant>,
}

impl Default for PublicIds {
    fn default() -> Self {
        Self {
            filter: AtomicBloomFilter::with_num_bits(BITS).expected_items(EXPECTED_IDS),
            progress: Mutex::default(),
        }
    }
}

impl PublicIds {
    /// Refuses with `not_found` if nothing public can have this id.
    pub async fn require(&self, db: &Db, id: u64) -> Result<()> {
        if self.filter.contains(&id) {
            return Ok(());
        }
        Box::pin(timeout(MAX_WAIT, self.catch_up(db))).await.map_err(|_| Code::Busy)??;
        if self.filter.contains(&id) { Ok(()) } else { Err(Code::NotFound.into()) }
    }

    /// Adds newly recorded ids to the filter, unless it was complete less than `FRESH_FOR` ago.
    async fn catch_up(&self, db: &Db) -> Result<()> {
        let (Self { filter, progress }, asked_at) = (self, Instant::now());
        let mut progress = progress.lock().await;
        while progress.complete_at.is_none_or(|time| time + FRESH_FOR < asked_at) {
            let select = sqlx::query_as(
                "SELECT number, id FROM public_ids WHERE number >= ? ORDER BY number LIMIT ?",
            );
            let select = select
                .bind(progress.last.map_or(0, |(number, _)| number))
                .bind(ROWS_PER_QUERY as u64);
            let began = Instant::now();
            let rows: Vec<(u64, u64)> = select.fetch_all(&mut *db.conn().await?).await?;
            if progress.last.is_some_and(|last| rows.first() != Some(&last)) {
                // The database was restored or lost commits, and may be giving out the same numbers
                // again.
                progress.last = None;
                continue;
            }
            rows.iter().for_each(|(_, id)| _ = filter.insert(id));
            progress.last = rows.last().copied();
            progress.complete_at = (rows.len() < ROWS_PER_QUERY).then_some(began);
        }
        Ok(())
    }
}

/// Records ids that may become public. Call it last in its transaction, since it takes a global
/// lock, which makes the rows commit in the order of their numbers.
pub async fn record(tx: &mut Tx, ids: &[u64]) -> Result<()> {
    locks::take(tx, "public ids", 0).await?;
    let insert = Sql::new("INSERT INTO public_ids (number, id) VALUES ");
    insert.values(ids.iter().map(|id| (None::<u64>, id))).execute(tx).await.map(drop)
}

/// Records ids in a transaction of their own, ahead of one that may make and publish a thing in one
/// step.
pub async fn record_ahead(db: &Db, ids: &[u64]) -> Result<()> {
    let mut tx = db.begin().await?;
    record(&mut tx, ids).await?;
    tx.commit().await
}

/// Waits until no node can take an already recorded id for a made-up one. Call it between seeing a
/// draft and publishing it.
pub async fn wait_until_known() {
    sleep(FRESH_FOR + FRESH_FOR / 20).await;
}
