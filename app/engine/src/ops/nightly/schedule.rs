//! What runs each night, and when. The operator's page stores it, and a variable, where set, wins.

use std::path::PathBuf;

use dibs_domain::place;
use dibs_infra::{Error, Result, db::Conn, settings};
use jiff::{Timestamp, civil::Time, tz::TimeZone};
use serde::{Deserialize, Serialize};

pub const MAX_KEPT: u32 = 365;
const SETTING: &str = "nightly";

/// It is stored as JSON, so a field may be added but never renamed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    pub backs_up: bool,
    pub audits: bool,
    /// How many backups are kept.
    pub keep: u32,
    /// The time of day at which both start, in the installation's [`zone`].
    pub time: Time,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { backs_up: false, audits: false, keep: 7, time: Time::constant(3, 0, 0, 0) }
    }
}

impl Schedule {
    /// Returns the latest of the nightly starts that is not after `now`. A time that the clocks
    /// skip or repeat still comes once.
    pub fn last_start(&self, zone: &TimeZone, now: Timestamp) -> Timestamp {
        let today = zone.to_datetime(now).date();
        let days = [Some(today), today.yesterday().ok()].into_iter().flatten();
        let mut starts = days.filter_map(|day| zone.to_timestamp(day.to_datetime(self.time)).ok());
        starts.find(|start| *start <= now).unwrap_or_default()
    }
}

/// Holds the folder for backups, and the parts of the [`Schedule`] that variables have set.
#[derive(Clone, Debug, Default)]
pub struct NightlyOptions {
    pub folder: PathBuf,
    pub backs_up: Option<bool>,
    pub audits: Option<bool>,
    pub keep: Option<u32>,
    pub time: Option<Time>,
}

/// Returns the schedule that is in force.
pub async fn current(conn: &mut Conn, options: &NightlyOptions) -> Result<Schedule> {
    let saved = stored(conn).await?;
    Ok(Schedule {
        backs_up: options.backs_up.unwrap_or(saved.backs_up),
        audits: options.audits.unwrap_or(saved.audits),
        keep: options.keep.unwrap_or(saved.keep),
        time: options.time.unwrap_or(saved.time),
    })
}

/// Returns the schedule as the operator last saved it.
pub async fn stored(conn: &mut Conn) -> Result<Schedule> {
    let Some(json) = settings::get(conn, SETTING).await? else { return Ok(Schedule::default()) };
    serde_json::from_str(&json).map_err(Error::failed)
}

pub async fn save(conn: &mut Conn, schedule: &Schedule) -> Result<()> {
    let json = serde_json::to_string(schedule).map_err(Error::failed)?;
    Ok(settings::replace(conn, SETTING, &json).await?)
}

/// Returns the zone whose night it is: the first shop's, or UTC while there is none.
pub async fn zone(conn: &mut Conn) -> Result<TimeZone> {
    let select = sqlx::query_scalar("SELECT time_zone FROM shops ORDER BY id LIMIT 1");
    let name: Option<String> = select.fetch_optional(conn).await?;
    Ok(name.and_then(|name| place::time_zone(&name).ok()).unwrap_or(TimeZone::UTC))
}
