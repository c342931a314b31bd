//! The `draws` table.

use dibs_domain::{
    draw::{Hash, Outcome},
    id::{Campaign, EntryId, ShopId, StockId},
    refusal::Code,
};
use dibs_infra::{
    Error, Result,
    cache::CacheKey,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};
use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// It has not been frozen yet, and takes entries during the window.
    Open,
    /// Its entries and its number of winners are fixed.
    Frozen,
    /// Its ranks are stored, and its prizes are being given out.
    Ranked,
    /// Its winners have their prizes, and its seed is public.
    Drawn,
    /// It was called off before it closed, or its prizes expired before it could be drawn.
    Cancelled,
}

#[derive(Clone, Copy)]
pub struct Draw {
    /// The id of the drop or the offer that is drawn.
    pub id: StockId,
    pub state: State,
    pub seed: Hash,
    pub entries: u32,
    /// The hash of all its entries' ids, which is set once it is ranked.
    pub entries_hash: Option<Hash>,
    pub winners: u32,
    /// The ranks up to this one have been given a prize or passed over.
    pub served: u32,
    /// The last entry, in id order, for which [`TellEntrants`](super::TellEntrants) has queued a
    /// mail.
    pub told_to: EntryId,
    /// Whether its entries and ranks have been deleted for their age, or are being deleted.
    pub is_swept: bool,
}

impl Draw {
    /// Returns the seed and the entries' hash, which fix the ranking, or `None` until it is ranked.
    pub fn outcome(&self) -> Option<Outcome> {
        self.entries_hash.map(|entries_hash| Outcome { seed: self.seed, entries_hash })
    }

    /// Returns the number of entries that are still in line for a prize.
    pub fn waiting(&self) -> u32 {
        if self.is_swept { 0 } else { self.entries - self.served }
    }
}

/// Inserts an open draw with a random seed for each id.
pub async fn insert(tx: &mut Tx, ids: &[StockId]) -> Result<()> {
    let rows = ids.iter().map(|id| (id.0, <&str>::from(State::Open), rand::random::<Hash>()));
    Sql::insert(tx, "INSERT INTO draws (id, state, seed) VALUES ", rows, "").await
}

/// Saves a draw. The update is deferred until the transaction's next statement or its commit.
pub fn save(tx: &mut Tx, draw: &LockedDraw) {
    let draw = draw.held_by(tx);
    tx.invalidate(DrawKey(draw.id));
    let update = Sql::new("UPDATE draws SET state = ").value(<&str>::from(draw.state));
    // A series may reopen a draw that it withdrew long ago, and whose empty list has been swept.
    let update = update.then(if draw.state == State::Open { ", entry_rows = 'kept'" } else { "" });
    let update = update.then(", entry_count = ").value(draw.entries);
    let update = update.then(", entries_hash = ").value(draw.entries_hash);
    let update =
        update.then(", winners = ").value(draw.winners).then(", served = ").value(draw.served);
    update
        .then(", told_to = ")
        .value(draw.told_to.0)
        .then(", saved_at = UTC_TIMESTAMP(3) WHERE id = ")
        .value(draw.id.0)
        .defer(tx);
}

pub async fn get(conn: &mut Conn, id: impl Into<StockId>) -> Result<Draw> {
    Ok(many(conn, &[id.into()]).await?.pop().ok_or(Code::NotFound)?)
}

/// Reads the draws with these ids. An id that has no draw is left out.
pub async fn many(conn: &mut Conn, ids: &[StockId]) -> Result<Vec<Draw>> {
    let select = Sql::new("SELECT * FROM draws FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(from_row).collect()
}

fn from_row(row: &MySqlRow) -> Result<Draw> {
    let hash = |bytes: &[u8]| Hash::try_from(bytes).map_err(Error::failed);
    Ok(Draw {
        id: StockId(row.try_get("id")?),
        state: row.word("state")?,
        seed: hash(row.try_get("seed")?)?,
        entries: row.try_get("entry_count")?,
        entries_hash: row.try_get::<Option<&[u8]>, _>("entries_hash")?.map(hash).transpose()?,
        winners: row.try_get("winners")?,
        served: row.try_get("served")?,
        told_to: EntryId(row.try_get("told_to")?),
        is_swept: row.text("entry_rows")? != "kept",
    })
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

pub type LockedDraw = Locked<Draw, LockWitness>;

/// Names a draw's summary in the local cache.
pub struct DrawKey(pub StockId);

impl CacheKey for DrawKey {}

/// Locks a draw's row. The caller holds its drop's or its sale's lock already, so this never waits.
pub async fn lock(tx: &mut Tx, id: impl Into<StockId>) -> Result<LockedDraw> {
    Ok(lock_many(tx, &[id.into()]).await?.pop().ok_or(Code::NotFound)?)
}

pub async fn lock_many(tx: &mut Tx, ids: &[StockId]) -> Result<Vec<LockedDraw>> {
    let select = Sql::new("SELECT * FROM draws FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    let rows = select.then(" FOR UPDATE").fetch(tx).await?;
    rows.iter().map(|row| Ok(Locked::new(tx, from_row(row)?, LockWitness(())))).collect()
}

/// Finds the shop of a drop or a sale, unless that has been deleted.
pub async fn shop_of(conn: &mut Conn, campaign: Campaign) -> Result<Option<ShopId>> {
    let select = sqlx::query_scalar(match campaign {
        Campaign::Drop(_) => "SELECT shop_id FROM templates WHERE id = ?",
        Campaign::Sale(_) => "SELECT shop_id FROM flash_sales WHERE id = ?",
    });
    Ok(select.bind(campaign.id()).fetch_optional(conn).await?.map(ShopId))
}
