//! A shop's live automatic offers, which every one of its checkouts needs.
//!
//! They change only under the shop's checkout lock, and each change stores a new revision. A checkout
//! reads that revision with the rest of its data, so its node's cached copy is never out of date.

use std::sync::Arc;

use dibs_domain::{
    id::ShopId,
    pricing::MAX_AUTOMATIC,
    refusal::{Code, Reason},
    spec::Audience,
    template::{Phase, State, Template},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;

use super::row;
use crate::coupons::CouponsContext;

/// The offers that are open, paused or yet to open. It lacks only the shop's id.
const LIVE: &str = " FROM templates FORCE INDEX (as_offers) WHERE audience = 'automatic' \
    AND state IN ('published', 'paused') AND (closes_at IS NULL OR closes_at > UTC_TIMESTAMP(3)) \
    AND (valid_until IS NULL OR valid_until > UTC_TIMESTAMP(3)) AND shop_id = ";

/// Reads the shop's live automatic offers from MySQL, oldest first.
pub async fn read(conn: &mut Conn, shop: ShopId) -> Result<Vec<Template>> {
    let select = Sql::new("SELECT *").then(LIVE).value(shop.0).then(" ORDER BY id");
    select.fetch(conn).await?.iter().map(row::from_row).collect()
}

/// Returns the offers as of `revision`, which `conn` has read in a snapshot or under the checkout
/// lock. Some may have closed since they were cached.
pub async fn at_revision(
    cx: &CouponsContext,
    conn: &mut Conn,
    shop: ShopId,
    revision: u64,
) -> Result<Arc<Vec<Template>>> {
    let load = async { Ok((revision, Arc::new(read(&mut *conn, shop).await?))) };
    let (cached_at, offers) = cx.caches.automatic.get(shop, load).await?;
    if cached_at == revision {
        return Ok(offers);
    }
    cx.caches.automatic.invalidate(&shop);
    Ok(Arc::new(read(conn, shop).await?))
}

/// Stores a new revision if the template that was just saved is a published automatic offer. It
/// refuses a change that gives the shop too many live ones.
pub(super) async fn record_change(
    tx: &mut Tx,
    before: &Template,
    after: &Template,
    now: Timestamp,
) -> Result<()> {
    if after.spec.audience != Audience::Automatic || after.state == State::Draft {
        return Ok(());
    }
    let is_live = |it: &Template| !matches!(it.phase(now), Phase::Draft | Phase::Closed);
    if is_live(after) && !is_live(before) {
        let select = Sql::new("SELECT COUNT(*) AS live").then(LIVE).value(after.shop.0);
        for found in select.fetch(tx).await? {
            if found.number::<usize>("live")? > MAX_AUTOMATIC {
                let reason = Reason::AutomaticOffersFull { max: MAX_AUTOMATIC as i64 };
                return Err(Code::Conflict.because(reason).into());
            }
        }
    }
    Sql::new("INSERT INTO automatic_revisions (shop_id, revision) VALUES ")
        .value((after.shop.0, rand::random::<u64>()))
        .then(" ON DUPLICATE KEY UPDATE revision = VALUES(revision)")
        .defer(tx);
    Ok(())
}
