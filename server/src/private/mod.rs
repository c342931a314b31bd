//! The private MySQL and Redis that `dibs serve` runs when it is given no URLs. They listen only
//! on sockets, in a folder that only its owner can enter.

mod mysql;
mod process;
mod sockets;

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::{Context, Result, ensure};

use self::process::{Program, Running};
pub use self::sockets::Sockets;
use crate::{config::Config, data_dir};

const SERVE_LOCK: &str = "serve.lock";

#[derive(Default)]
pub struct Servers {
    running: Vec<Running>,
    lock: Option<File>,
}

impl Servers {
    /// Starts the private servers that are needed. Even if this fails or is cancelled,
    /// [`Self::stop`] stops whatever it started.
    pub async fn start(&mut self, config: &Config) -> Result<Sockets> {
        if config.database_url.is_some() && config.redis_url.is_some() {
            return Ok(Sockets::default());
        }
        let data_dir = config.data_dir()?;
        let folder = data_dir.servers();
        data_dir::create_private(&folder)?;
        // Only the folder's permissions protect the sockets, and a restore may have loosened them.
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        self.lock = Some(data_dir::try_lock(&folder.join(SERVE_LOCK))?.with_context(|| {
            format!(
                "another `dibs serve`, or a command, is already using {}; let it end, or set \
                 DIBS_DATA_DIR to another folder",
                data_dir.path().display()
            )
        })?);
        let sockets = Sockets::open(&folder)?;
        if config.redis_url.is_none() {
            let client = redis::Client::open(sockets.redis()?)?;
            let answers = async || client.get_multiplexed_async_connection().await.is_ok();
            self.run(redis_program(&folder)?, answers).await?;
        }
        if config.database_url.is_none() {
            let (program, database) = (mysql::prepare(&folder).await?, sockets.database()?);
            self.run(program, async || mysql::create_database(&database).await.is_ok()).await?;
        }
        Ok(sockets)
    }

    async fn run(&mut self, program: Program, answers: impl AsyncFn() -> bool) -> Result<()> {
        self.running.push(program.start().await?);
        self.running[self.running.len() - 1].wait_until(answers).await
    }

    pub async fn stop(self) {
        futures_util::future::join_all(self.running.into_iter().map(Running::stop)).await;
    }
}

/// True if a `dibs serve` is running the data folder's private servers.
pub fn is_served(config: &Config) -> Result<bool> {
    if config.database_url.is_some() && config.redis_url.is_some() {
        return Ok(false);
    }
    let lock = config.data_dir()?.servers().join(SERVE_LOCK);
    Ok(lock.exists() && data_dir::try_lock(&lock)?.is_none())
}

/// Returns the sockets of a running `dibs serve`'s private servers, for another command to use.
pub fn attach(config: &Config, is_needed: bool) -> Result<Sockets> {
    if !is_needed {
        return Ok(Sockets::default());
    }
    let data_dir = config.data_dir()?;
    ensure!(
        is_served(config)?,
        "no `dibs serve` is running on {}; start it first, or set DIBS_DATABASE_URL and \
         DIBS_REDIS_URL",
        data_dir.path().display()
    );
    Sockets::open(&data_dir.servers())
}

/// Builds the command for the private Redis. Its data is disposable, so it saves nothing and may
/// evict anything.
fn redis_program(folder: &Path) -> Result<Program> {
    let path =
        ["redis-server", "valkey-server"].into_iter().find_map(|name| which::which(name).ok());
    let path = path.context(
        "neither redis-server nor valkey-server is on PATH; install one (`make run` does), or \
         set DIBS_REDIS_URL",
    )?;
    let arguments = [
        ["--port", "0"],
        ["--unixsocket", sockets::REDIS],
        ["--unixsocketperm", "600"],
        ["--save", ""],
        ["--maxmemory", "512mb"],
        ["--maxmemory-policy", "allkeys-lru"],
    ];
    Ok(Program::new("redis", path, folder).with(arguments.as_flattened()))
}

pub fn require_database(config: &Config) -> Result<()> {
    if config.database_url.is_none() {
        let data_dir = config.data_dir()?;
        ensure!(
            data_dir.servers().join(mysql::DATA).exists(),
            "there is no Dibs installation in {}; give DIBS_DATA_DIR or DIBS_DATABASE_URL as `dibs serve` has them",
            data_dir.path().display()
        );
    }
    Ok(())
}
