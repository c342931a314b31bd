//! What this node's last batch on a claimable says about the next one.
//!
//! A forecast only chooses the cheapest way to ask MySQL. A wrong one costs time, and changes no answer.

use std::time::{Duration, Instant};

use dibs_domain::id::StockId;
use quick_cache::sync::Cache;

const MAX_CLAIMABLES: usize = 10_000;
/// After a batch has met earlier holders, a drop's holders are looked up for this long.
const WARY_FOR: Duration = Duration::from_secs(10);

/// What a batch found in MySQL.
#[derive(Clone, Copy)]
pub struct LastBatch {
    pub remaining: u32,
    pub were_most_refused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forecast {
    MostWillWin,
    SoldOut,
    /// Only the gate can tell the winners from the losers.
    Unsure,
}

impl LastBatch {
    /// Says how a batch that asks for this many units will fare.
    pub fn forecast(self, units: u32) -> Forecast {
        match self.remaining {
            0 => Forecast::SoldOut,
            remaining if remaining >= units && !self.were_most_refused => Forecast::MostWillWin,
            _ => Forecast::Unsure,
        }
    }
}

pub struct Forecasts {
    last_batches: Cache<StockId, LastBatch>,
    /// When a batch on each drop last found that its shoppers may already hold some of its coupons.
    earlier_holders: Cache<StockId, Instant>,
}

impl Forecasts {
    pub fn new() -> Self {
        Self {
            last_batches: Cache::new(MAX_CLAIMABLES),
            earlier_holders: Cache::new(MAX_CLAIMABLES),
        }
    }

    pub fn last_batch(&self, id: StockId) -> Option<LastBatch> {
        self.last_batches.get(&id)
    }

    pub fn note_batch(&self, id: StockId, batch: LastBatch) {
        self.last_batches.insert(id, batch);
    }

    /// True if none of a batch's shoppers is likely to have had one of the drop's coupons.
    pub fn expects_only_newcomers(&self, id: StockId) -> bool {
        self.earlier_holders.get(&id).is_none_or(|at| at.elapsed() > WARY_FOR)
    }

    pub fn note_earlier_holders(&self, id: StockId) {
        self.earlier_holders.insert(id, Instant::now());
    }
}
