//! Deletes the guests that never won anything.
//!
//! A claim takes no lock on its account, so the sweep keeps to guests that cannot be claiming. The
//! caches together hold a session for twenty minutes, and each read of it from MySQL marks its guest
//! as seen, under the row lock that the sweep takes too. So no request in flight acts for a guest
//! that has not been seen for a day, and one that comes later finds no session.

use std::time::Duration;

use dibs_infra::{Result, boxed};
use jiff::SignedDuration;

use super::store;
use crate::identity::{IdentityContext, accounts, sessions};

pub const SWEEP_EVERY: Duration = Duration::from_secs(10 * 60);
const MAX_IDLE: SignedDuration = SignedDuration::from_hours(24);

/// Looks once at each guest that has been idle for a day, and deletes it if it has no coupon, order,
/// entry or reminder. Returns how many it deleted.
#[boxed]
pub async fn sweep(cx: &IdentityContext) -> Result<usize> {
    let (cutoff, mut deleted) = (cx.infra.now() - MAX_IDLE, 0);
    loop {
        let mut tx = cx.infra.db.begin().await?;
        let idle = store::lock_idle(&mut tx, cutoff).await?;
        if idle.is_empty() {
            return tx.commit().await.map(|()| deleted);
        }
        let empty = store::empty_among(&mut tx, &idle).await?;
        accounts::delete_guests(&mut tx, &empty);
        sessions::delete_uncached(&mut tx, &empty);
        store::remove(&mut tx, &idle);
        tx.commit().await?;
        deleted += empty.len();
    }
}
