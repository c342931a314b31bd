//! Puts a captured installation on the tests' servers, as if it had been captured a moment ago.
//!
//! Sessions, holds and keys expire, and sweeps delete old rows. So every stored time is moved on by
//! the time since the capture. Sealed times cannot be moved, and were made decades ahead instead.

use std::{fs, process::Command};

use jiff::{SignedDuration, Timestamp, civil::time};
use serde_json::Value;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Executor, MySqlConnection, Row,
    mysql::{MySqlConnectOptions, MySqlSslMode},
};
use tempfile::TempDir;

use super::{path, read, read_json};
use crate::support::binary::{dibs, run};

/// The address in the captured links. It is only ever compared, never called.
pub const PUBLIC_URL: &str = "http://dibs.example";
/// The script refuses a capture that takes longer than this.
const CAPTURE_MINUTES: i8 = 5;
const ADD_UP_MONTHS: &str = include_str!("../../../../migrations/0084_branch_months.sql");

#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The release's own tables and rows, and the `secret` file of its data folder.
    Database,
    /// The file that its `dibs backup` wrote, which today's `dibs restore` reads.
    Backup,
}

/// A database, a Redis prefix and a data folder that hold a release's installation.
pub struct Stores {
    pub folder: TempDir,
    pub facts: Value,
    /// How far the stored times were moved.
    pub shift: SignedDuration,
    name: String,
}

fn sockets() -> String {
    let sockets = std::env::var("DIBS_TEST_SOCKETS");
    sockets.expect("these tests need servers: run `make quick` or `make test`")
}

fn server() -> MySqlConnectOptions {
    let server = MySqlConnectOptions::new().socket(format!("{}/mysql.sock", sockets()));
    server.username("root").ssl_mode(MySqlSslMode::Disabled)
}

impl Stores {
    pub async fn load(release: &str, source: Source) -> Self {
        let mut stores = Self {
            folder: tempfile::tempdir().unwrap(),
            facts: read_json(release, "facts.json"),
            shift: SignedDuration::ZERO,
            name: format!("test_{}", rand::random::<u64>()),
        };
        let (create, began) = (format!("CREATE DATABASE {}", stores.name), Timestamp::now());
        server().connect().await.unwrap().execute(AssertSqlSafe(create)).await.unwrap();
        match source {
            Source::Database => {
                stores.sql(&read(release, "database.sql")).await;
                fs::copy(path(release, "secret"), stores.folder.path().join("secret")).unwrap();
            }
            Source::Backup => {
                stores.run(&["restore", path(release, "dibs.backup").to_str().unwrap()]).await;
            }
        }
        stores.move_times(began).await;
        if let Source::Backup = source {
            // The restore has added up months, and the days have since moved, perhaps to another.
            stores.sql(&format!("DROP TABLE branch_months; {ADD_UP_MONTHS}")).await;
        }
        stores
    }

    /// Leaves alone the times since `began`, which a restore's migrations may have written, and
    /// the year 3000, which stands for never.
    async fn move_times(&mut self, began: Timestamp) {
        let local = |time: Timestamp| time.in_tz(self.fact("time_zone")).unwrap();
        let (captured, now) = (self.fact("captured_at").parse().unwrap(), Timestamp::now());
        // The dashboard's sums are by day, so the capture must not come to lie across a midnight.
        let is_early = local(now).time() < time(0, CAPTURE_MINUTES, 0, 0);
        let landing =
            now - SignedDuration::from_mins(i64::from(CAPTURE_MINUTES) * i64::from(is_early));
        let millis = landing.duration_since(captured).as_millis() as i64;
        let days = (local(landing).date() - local(captured).date()).get_days();
        let began = began.strftime("%F %T");

        let select = "SELECT table_name, column_name, data_type FROM information_schema.columns \
                      WHERE table_schema = DATABASE() AND data_type IN ('date', 'datetime')";
        let mut updates = String::from("BEGIN;");
        for row in self.mysql().await.fetch_all(select).await.unwrap() {
            let [table, column, kind] = [0, 1, 2].map(|at| row.get_unchecked::<String, _>(at));
            let update = format!("UPDATE `{table}` SET `{column}` = `{column}` + INTERVAL");
            updates += &match &*kind {
                "date" => format!("{update} {days} DAY;"),
                _ => format!(
                    "{update} {millis}000 MICROSECOND \
                     WHERE `{column}` < '3000-01-01' \
                     AND `{column}` NOT BETWEEN '{began}' AND UTC_TIMESTAMP(3);"
                ),
            };
        }
        self.sql(&format!("{updates} COMMIT")).await;
        self.shift = SignedDuration::from_millis(millis);
    }

    /// Returns something that the capture noted: an id, a cookie, a code or a link's path.
    pub fn fact(&self, name: &str) -> &str {
        self.facts[name].as_str().unwrap_or_else(|| panic!("the capture has no {name}"))
    }

    /// Prepares today's binary to work on these stores, with the secret that is in the folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let (name, sockets) = (&self.name, sockets());
        let mut command = dibs(self.folder.path(), arguments);
        command.envs([
            (
                "DIBS_DATABASE_URL",
                format!("mysql://root@localhost/{name}?socket={sockets}/mysql.sock"),
            ),
            ("DIBS_REDIS_URL", format!("unix://{sockets}/redis.sock")),
            ("DIBS_REDIS_PREFIX", format!("{name}:")),
            ("DIBS_PUBLIC_URL", PUBLIC_URL.into()),
            ("DIBS_WEBHOOK_NETWORKS", "127.0.0.1/32".into()),
        ]);
        command
    }

    /// Runs a command that must succeed.
    pub async fn run(&self, arguments: &[&str]) {
        let mut command = self.command(arguments);
        let (status, said) = tokio::task::spawn_blocking(move || run(&mut command)).await.unwrap();
        assert_eq!(status, 0, "dibs {arguments:?}: {said}");
    }

    async fn mysql(&self) -> MySqlConnection {
        server().database(&self.name).connect().await.unwrap()
    }

    pub async fn sql(&self, statements: &str) {
        self.mysql().await.execute(AssertSqlSafe(statements)).await.unwrap();
    }

    /// Returns the first column of a query's rows, as text.
    pub async fn column(&self, query: &str) -> Vec<String> {
        let rows = self.mysql().await.fetch_all(AssertSqlSafe(query)).await.unwrap();
        rows.iter().map(|row| row.get_unchecked(0)).collect()
    }
}
