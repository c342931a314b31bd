//! The SQL for the counts of texts, each of which covers one period.

use std::{collections::HashMap, time::Duration};

use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    locks,
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::mysql::MySqlRow;
use strum::{EnumString, IntoStaticStr};

/// The name of the one lock under which every limit is checked.
const LOCK: &str = "texts";
const MAX_BUSIEST_SHOPS: u32 = 5;

/// What a counter counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    /// The installation's texts in a day.
    Site,
    /// One shop's texts in a day.
    Shop,
    /// The codes to one range of numbers in an hour.
    Prefix,
    /// The codes that were asked for in five minutes.
    Codes,
    /// The codes that were typed in, in five minutes.
    Entered,
}

impl Scope {
    fn period_seconds(self) -> i64 {
        match self {
            Self::Site | Self::Shop => 24 * 60 * 60,
            Self::Prefix => 60 * 60,
            Self::Codes | Self::Entered => 5 * 60,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Counter {
    starts_at: Timestamp,
    pub scope: Scope,
    /// A shop's id, a prefix's digits, or else 0.
    pub subject: u64,
}

impl Counter {
    /// Returns the counter of the period that `now` is in.
    pub fn new(scope: Scope, subject: u64, now: Timestamp) -> Self {
        let start = now.as_second() - now.as_second() % scope.period_seconds();
        Self { starts_at: Timestamp::from_second(start).unwrap_or(now), scope, subject }
    }

    /// Returns the counter of the thousand numbers that this one is among.
    pub fn of_prefix(number: &str, now: Timestamp) -> Self {
        let digits: u64 = number.trim_start_matches('+').parse().unwrap_or_default();
        Self::new(Scope::Prefix, digits / 1_000, now)
    }

    pub fn time_left(&self, now: Timestamp) -> Duration {
        let end = self.starts_at.as_second() + self.scope.period_seconds();
        Duration::from_secs((end - now.as_second()).max(1) as u64)
    }

    fn key(&self) -> (Timestamp, &'static str, u64) {
        (self.starts_at, self.scope.into(), self.subject)
    }
}

/// Takes the lock on all counts, and reads these. One that is still 0 may be left out.
pub async fn lock(tx: &mut Tx, counters: &[Counter]) -> Result<HashMap<Counter, u32>> {
    locks::take_deferred(tx, LOCK, 0);
    let select = Sql::new(
        "SELECT starts_at, scope, subject, texts FROM text_counts WHERE (starts_at, scope, subject)",
    );
    let select = select.among(counters.iter().map(Counter::key));
    let read = |row: &MySqlRow| {
        let (starts_at, scope) = (row.time("starts_at")?, row.word("scope")?);
        Ok((Counter { starts_at, scope, subject: row.number("subject")? }, row.number("texts")?))
    };
    select.fetch(tx).await?.iter().map(read).collect()
}

/// Adds one to a counter for each time that it is named.
pub fn add(tx: &mut Tx, counters: &[Counter]) {
    Sql::defer_insert(
        tx,
        "INSERT INTO text_counts (starts_at, scope, subject) VALUES ",
        counters.iter().map(Counter::key),
        " ON DUPLICATE KEY UPDATE texts = texts + 1",
    );
}

/// Takes back a text that the provider did not accept.
pub fn subtract(tx: &mut Tx, counters: &[Counter]) {
    locks::take_deferred(tx, LOCK, 0);
    let update = Sql::new(
        "UPDATE text_counts SET texts = texts - 1 WHERE texts > 0 AND (starts_at, scope, subject)",
    );
    update.among(counters.iter().map(Counter::key)).defer(tx);
}

/// Sums a scope's counts over the periods that start from `first` to `last`.
pub async fn sum(conn: &mut Conn, scope: Scope, first: Timestamp, last: Timestamp) -> Result<u32> {
    let select =
        Sql::new("SELECT COALESCE(SUM(texts), 0) AS texts FROM text_counts WHERE scope = ");
    let select = select.value(<&str>::from(scope)).then(" AND starts_at BETWEEN ").value(first);
    let rows = select.then(" AND ").value(last).fetch(conn).await?;
    rows.first().map_or(Ok(0), |row| row.number("texts"))
}

/// Returns the installation's count for today.
pub async fn today(conn: &mut Conn, now: Timestamp) -> Result<u32> {
    sum(conn, Scope::Site, Counter::new(Scope::Site, 0, now).starts_at, now).await
}

/// Lists the names of the shops that have sent most today, with their counts. Codes in no shop's
/// name are listed without one.
pub async fn busiest_shops(conn: &mut Conn, now: Timestamp) -> Result<Vec<(Option<String>, u32)>> {
    let select = Sql::new(
        "SELECT name, texts FROM text_counts LEFT JOIN shops ON id = subject \
         WHERE scope = 'shop' AND texts > 0 AND starts_at = ",
    );
    let select = select.value(Counter::new(Scope::Shop, 0, now).starts_at);
    let rows =
        select.then(" ORDER BY texts DESC LIMIT ").value(MAX_BUSIEST_SHOPS).fetch(conn).await?;
    let read =
        |row: &MySqlRow| Ok((row.maybe_text("name")?.map(str::to_owned), row.number("texts")?));
    rows.iter().map(read).collect()
}

pub const SWEEP_COUNTS: &str =
    "DELETE FROM text_counts WHERE starts_at < UTC_TIMESTAMP(3) - INTERVAL 3 DAY LIMIT ?";
