//! Deletes the entries and ranks of old draws.
//!
//! Awards and exclusions stay. They name no account, and the draw's totals and the audit count them.

use std::time::Duration;

use dibs_infra::{Result, db::Db};

use crate::draw_state;

pub(in crate::draws) const EVERY: Duration = Duration::from_secs(600);

/// The ranks go last, so an entry that can still be found still has one.
const DELETES: [&str; 3] = [
    "DELETE FROM entries WHERE draw_id = ? ORDER BY id LIMIT ?",
    "DELETE FROM withdrawn_entries WHERE raffle_id = ? LIMIT ?",
    "DELETE FROM ranks WHERE draw_id = ? ORDER BY first_rank LIMIT ?",
];

/// Sweeps every draw that is due, one after another. A sweep that is cut off goes on the next time.
pub(in crate::draws) async fn run(db: &Db) -> Result<()> {
    while let Some(draw) = draw_state::start_sweep(db).await? {
        for delete in DELETES {
            db.sweep_of(delete, draw.0).await?;
        }
        draw_state::finish_sweep(db, draw).await?;
    }
    Ok(())
}
