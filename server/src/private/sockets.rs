//! The Unix sockets on which the private servers listen.

use std::{
    fs::File,
    os::fd::AsRawFd,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use redis::{ConnectionAddr, ConnectionInfo, IntoConnectionInfo};
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};

pub const MYSQL: &str = "mysql.sock";
pub const REDIS: &str = "redis.sock";
pub const DATABASE: &str = "dibs";
/// The longest folder path that is used directly, since a socket's whole path must fit in about 100
/// bytes.
const MAX_FOLDER_BYTES: usize = 88;

/// Locates the private servers' sockets. It must outlive the connections, since a long path is
/// reached through the folder's open file descriptor.
#[derive(Default)]
pub struct Sockets(Option<(PathBuf, File)>);

impl Sockets {
    pub fn open(folder: &Path) -> Result<Self> {
        let handle = File::open(folder)?;
        let mut path = folder.to_owned();
        if path.as_os_str().len() > MAX_FOLDER_BYTES {
            path = format!("/proc/self/fd/{}", handle.as_raw_fd()).into();
            ensure!(path.is_dir(), "this system needs a shorter DIBS_DATA_DIR for its sockets");
        }
        Ok(Self(Some((path, handle))))
    }

    pub fn database(&self) -> Result<MySqlConnectOptions> {
        let server =
            MySqlConnectOptions::new().socket(self.path(MYSQL)?).ssl_mode(MySqlSslMode::Disabled);
        Ok(server.username("root").database(DATABASE))
    }

    pub fn redis(&self) -> Result<ConnectionInfo> {
        Ok(ConnectionAddr::Unix(self.path(REDIS)?).into_connection_info()?)
    }

    fn path(&self, socket: &str) -> Result<PathBuf> {
        Ok(self.0.as_ref().context("there are no private servers")?.0.join(socket))
    }
}
