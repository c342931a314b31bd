//! Finds MySQL or MariaDB, and makes its data folder the first time.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, mysql::MySqlConnectOptions};

use super::{process::Program, sockets};

/// The name of MySQL's data folder, inside the servers' folder.
pub const DATA: &str = "mysql";
const MYSQL: &str = "MySQL";
const MARIADB: &str = "MariaDB";

const SETTINGS: &[&str] = &[
    "--skip-networking",
    "--pid-file=server.pid",
    // A commit is on disk before it is acknowledged.
    "--innodb-flush-log-at-trx-commit=1",
    "--sync-binlog=1",
    "--binlog-expire-logs-seconds=259200",
    "--max-binlog-size=256M",
    "--max-connections=500",
    "--character-set-server=utf8mb4",
    "--performance-schema=OFF",
];

/// Chooses the server program to run, and initialises its data folder if there is none.
pub async fn prepare(folder: &Path) -> Result<Program> {
    let (data, record) = (folder.join(DATA), folder.join("flavour"));
    let made_by = data.exists().then(|| fs::read_to_string(&record)).transpose();
    let made_by = made_by.with_context(|| format!("could not read {}", record.display()))?;
    let (flavour, path) = choose(made_by.as_deref().map(str::trim), folder)?;
    if made_by.is_none() {
        tracing::info!("setting up a private {flavour} in {}", folder.display());
        fs::write(&record, format!("{flavour}\n"))?;
        initialise(flavour, &path, folder, &data).await?;
    }
    let own: &[&str] = match flavour {
        MYSQL => &[
            "--mysqlx=OFF",
            "--innodb-redo-log-capacity=512M",
            // This history lets a replica apply commits side by side, and costs each row a look-up.
            "--binlog-transaction-dependency-history-size=1",
        ],
        _ => &["--innodb-log-file-size=256M"],
    };
    // The socket's path is relative to the data folder, so that it is short wherever that is.
    let socket = format!("--socket=../{}", sockets::MYSQL);
    let pool = format!("--innodb-buffer-pool-size={}M", pool_megabytes(memory()?));
    Ok(program(path, folder, &data).with(SETTINGS).with(own).with(&[&socket, &pool]))
}

/// Returns the machine's memory in bytes, or the container's limit when there is one.
fn memory() -> Result<u64> {
    let mut system = sysinfo::System::new().context("could not read the size of the memory")?;
    system.refresh_memory();
    Ok(system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory))
}

/// Sizes InnoDB's buffer pool. Claims slow down once the coupons' indexes outgrow it, and it takes
/// memory only as it fills.
fn pool_megabytes(memory: u64) -> u64 {
    ((memory / 4) >> 20).clamp(256, 4_096)
}

fn choose(made_by: Option<&str>, folder: &Path) -> Result<(&'static str, PathBuf)> {
    let paths = ["mysqld", "mariadbd"].into_iter().flat_map(which::which_all).flatten();
    let mut found = paths.filter_map(|path| {
        let version = Command::new(&path).arg("--version").output().ok()?.stdout;
        Some((
            if String::from_utf8_lossy(&version).contains(MARIADB) { MARIADB } else { MYSQL },
            path,
        ))
    });
    match (found.find(|(flavour, _)| made_by.is_none_or(|wanted| wanted == *flavour)), made_by) {
        (Some(server), _) => Ok(server),
        (None, Some(flavour)) => bail!(
            "{} was made by {flavour}, which is not on PATH, and another flavour would damage it; \
             put {flavour} on PATH, or set DIBS_DATA_DIR to a new folder",
            folder.display()
        ),
        (None, None) => bail!(
            "neither mysqld nor mariadbd is on PATH; install MySQL 8.4 or MariaDB 10.11 \
             (`make run` does), or set DIBS_DATABASE_URL"
        ),
    }
}

/// Creates the data folder under a temporary name and then renames it, so that an interrupted
/// set-up is never taken for a database.
async fn initialise(flavour: &str, server: &Path, folder: &Path, data: &Path) -> Result<()> {
    let draft = folder.join("mysql.new");
    let installer = match flavour {
        MYSQL => program(server.to_owned(), folder, &draft).with(&["--initialize-insecure"]),
        _ => {
            let path =
                which::which("mariadb-install-db").context("mariadb-install-db is not on PATH")?;
            // It is a shell script that splits paths at spaces, so it gets a relative one.
            let installer = program(path, folder, Path::new("./mysql.new"));
            installer.with(&["--auth-root-authentication-method=normal", "--skip-test-db"])
        }
    };
    installer.end_orphan().await?;
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    installer.run_to_end().await?;
    Ok(fs::rename(draft, data)?)
}

fn program(path: PathBuf, folder: &Path, data: &Path) -> Program {
    let data = format!("--datadir={}", data.display());
    let program = Program::new("mysql", path, folder).with(&["--no-defaults", &data]);
    if rustix::process::geteuid().is_root() { program.with(&["--user=root"]) } else { program }
}

pub async fn create_database(database: &MySqlConnectOptions) -> Result<()> {
    let mut conn = database.clone().database("mysql").connect().await?;
    conn.execute(AssertSqlSafe(format!("CREATE DATABASE IF NOT EXISTS {}", sockets::DATABASE)))
        .await?;
    Ok(conn.close().await?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_pool_is_a_quarter_of_the_memory_within_its_bounds() {
        let pools = [0, 1, 2, 8, 64].map(|gigabytes| super::pool_megabytes(gigabytes << 30));
        assert_eq!(pools, [256, 256, 512, 2_048, 4_096]);
    }
}
