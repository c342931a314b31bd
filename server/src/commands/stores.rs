//! Connects a command to MySQL and Redis. Unless URLs are given, it uses the private servers of a
//! running `dibs serve`, or starts them for the length of the command.

use std::fs::File;

use anyhow::Result;

use crate::{
    config::Config,
    data_dir,
    private::{self, Servers, Sockets},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequiredStores {
    /// The command may create the database. No other command may, so that a mistyped folder does
    /// not become an empty installation.
    AnyDatabase,
    Database,
    DatabaseAndRedis,
}

pub async fn with<T>(
    config: &Config,
    needs: RequiredStores,
    work: impl AsyncFnOnce(&Sockets) -> Result<T>,
) -> Result<T> {
    let has_redis = needs != RequiredStores::DatabaseAndRedis || config.redis_url.is_some();
    if config.database_url.is_some() && has_redis {
        return Box::pin(work(&Sockets::default())).await;
    }
    if needs != RequiredStores::AnyDatabase {
        private::require_database(config)?;
    }
    let turn = wait_for_other_commands(config)?;
    if private::is_served(config)? {
        drop(turn);
        return Box::pin(work(&private::attach(config, true)?)).await;
    }
    let mut servers = Servers::default();
    let outcome = Box::pin(async { work(&servers.start(config).await?).await }).await;
    servers.stop().await;
    outcome
}

/// Takes a lock that makes commands run one at a time. Otherwise one could stop the servers that it
/// started while another still uses them.
fn wait_for_other_commands(config: &Config) -> Result<File> {
    let folder = config.data_dir()?.servers();
    data_dir::create_private(&folder)?;
    let file = File::create(folder.join("command.lock"))?;
    file.lock()?;
    Ok(file)
}
