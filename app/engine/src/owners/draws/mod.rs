//! Draws, their entries and their ranks. All but the ranks are written under the claimable's lock.

pub mod entries;
pub mod ranks;

use dibs_domain::{
    draw::{Hash, Outcome},
    id::{EntryId, StockId},
    refusal::Code,
};
use sqlx::{Row, mysql::MySqlRow};
use strum::{EnumString, IntoStaticStr};

use crate::{
    Error, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Open,
    /// Its entries and its number of winners are fixed.
    Frozen,
    Ranked,
    /// Its winners have their prizes, and its seed is public.
    Drawn,
    /// Called off before it closed.
    Cancelled,
}

#[derive(Clone, Copy)]
pub struct Draw {
    pub id: StockId,
    pub state: State,
    pub seed: Hash,
    pub entries: u32,
    pub entries_hash: Option<Hash>,
    pub winners: u32,
    /// The ranks up to this one have had their turn.
    pub served: u32,
    pub told_to: EntryId,
}

impl Draw {
    /// Once it is ranked.
    pub fn outcome(&self) -> Option<Outcome> {
        self.entries_hash.map(|entries_hash| Outcome { seed: self.seed, entries_hash })
    }

    pub fn waiting(&self) -> u32 {
        self.entries - self.served
    }
}

pub async fn insert(tx: &mut Conn, ids: &[StockId]) -> Result<()> {
    let rows = ids.iter().map(|id| (id.0, <&str>::from(State::Open), rand::random::<Hash>()));
    Sql::insert(tx, "INSERT INTO draws (id, state, seed) VALUES ", rows, "").await
}

/// It goes out with the commit.
pub fn save(tx: &mut Conn, it: &Draw) {
    let update = Sql::new("UPDATE draws SET state = ").value(<&str>::from(it.state));
    let update = update.then(", entry_count = ").value(it.entries);
    let update = update.then(", entries_hash = ").value(it.entries_hash);
    let update = update.then(", winners = ").value(it.winners).then(", served = ").value(it.served);
    update.then(", told_to = ").value(it.told_to.0).then(" WHERE id = ").value(it.id.0).defer(tx);
}

pub async fn get(conn: &mut Conn, id: impl Into<StockId>) -> Result<Draw> {
    Ok(many(conn, &[id.into()]).await?.pop().ok_or(Code::NotFound)?)
}

pub async fn many(conn: &mut Conn, ids: &[StockId]) -> Result<Vec<Draw>> {
    let select = Sql::new("SELECT * FROM draws WHERE id").among(ids.iter().map(|id| id.0));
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
    })
}
