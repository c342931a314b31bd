//! Time-ordered 64-bit ids: 41 bits of milliseconds, 10 of slot, 12 of sequence.
//!
//! MySQL hands each slot out at most once for each period of about a minute, and a node makes ids
//! only in the period that it holds. So uniqueness rests on no clock, heartbeat or clean shutdown.

use anyhow::anyhow;
use dibs_domain::refusal::Code;
use jiff::Timestamp;
use std::time::Duration;
use tokio::{sync::Mutex, time::timeout};

use crate::{Result, clock::Clock, db::Db, inserted};

/// 2025-01-01, in Unix milliseconds.
const EPOCH_MS: i64 = 1_735_689_600_000;
const SEQUENCE_BITS: u32 = 12;
const SLOT_BITS: u32 = 10;
/// A tick is a millisecond and a sequence number; a period is 65,536 ms.
const PERIOD_BITS: u32 = 16 + SEQUENCE_BITS;
const MAX_SLOT_TRIES: usize = 100;
const MAX_WAIT: Duration = Duration::from_secs(4);

/// Returns the lowest id that can be made at or after a time in Unix milliseconds.
pub fn first_at(time_ms: i64) -> u64 {
    u64::try_from(time_ms - EPOCH_MS).unwrap_or(0) << (SLOT_BITS + SEQUENCE_BITS)
}

/// Returns the time at which an id was made.
pub fn time_of(id: u64) -> Timestamp {
    let since_epoch_ms = (id >> (SLOT_BITS + SEQUENCE_BITS)) as i64;
    Timestamp::from_millisecond(EPOCH_MS + since_epoch_ms).unwrap_or_default()
}

/// Makes this node's ids.
pub struct Ids {
    db: Db,
    clock: Clock,
    lease: Mutex<Lease>,
}

/// The slot that this node holds, and the period that it holds it for.
#[derive(Default)]
struct Lease {
    slot: u64,
    period: Option<u64>,
    next_tick: u64,
}

impl Ids {
    pub fn new(db: Db, clock: Clock) -> Self {
        Self { db, clock, lease: Mutex::default() }
    }

    /// Makes `count` ids. Call it before a transaction begins, since renewing the slot needs a
    /// connection of its own.
    pub async fn take(&self, count: usize) -> Result<Vec<u64>> {
        timeout(MAX_WAIT, self.take_under_lock(count)).await.map_err(|_| Code::Busy)?
    }

    async fn take_under_lock(&self, count: usize) -> Result<Vec<u64>> {
        let mut lease = self.lease.lock().await;
        let now_ms = u64::try_from(self.clock.now().as_millisecond() - EPOCH_MS).unwrap_or(0);
        let first = lease.next_tick.max(now_ms << SEQUENCE_BITS);
        let mut ids = Vec::with_capacity(count);
        for tick in (first..).take(count) {
            let period = tick >> PERIOD_BITS;
            if lease.period != Some(period) {
                lease.slot = self.reserve(period).await?;
                lease.period = Some(period);
            }
            let (ms, sequence) = (tick >> SEQUENCE_BITS, tick % (1 << SEQUENCE_BITS));
            ids.push((((ms << SLOT_BITS) | lease.slot) << SEQUENCE_BITS) | sequence);
            lease.next_tick = tick + 1;
        }
        Ok(ids)
    }

    /// Makes a fixed number of ids, as [`Self::take`] does.
    pub async fn array<const COUNT: usize>(&self) -> Result<[u64; COUNT]> {
        let ids = self.take(COUNT).await?;
        Ok(std::array::from_fn(|index| ids[index]))
    }

    /// Reserves a random slot that no node has had for this period or a later one.
    async fn reserve(&self, period: u64) -> Result<u64> {
        for _ in 0..MAX_SLOT_TRIES {
            let slot = rand::random_range(0..1_u64 << SLOT_BITS);
            let renew = sqlx::query("UPDATE id_slots SET period = ? WHERE slot = ? AND period < ?");
            let renew = renew.bind(period).bind(slot).bind(period);
            let first = sqlx::query("INSERT INTO id_slots (slot, period) VALUES (?, ?)");
            if renew.execute(&mut *self.db.conn().await?).await?.rows_affected() == 1
                || inserted(
                    first.bind(slot).bind(period).execute(&mut *self.db.conn().await?).await,
                )?
            {
                return Ok(slot);
            }
        }
        Err(anyhow!("no id slot is free; is this node's clock far behind the others?").into())
    }
}
