//! The error type, and how MySQL's errors become `busy` or a failure.

use std::{io::ErrorKind, sync::Arc};

use anyhow::anyhow;
use dibs_domain::refusal::{Code, Reason, Refusal};
use sqlx::mysql::MySqlDatabaseError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// An expected refusal, which the caller should be told.
    #[error("refused: {0:?}")]
    Refused(Refusal),
    /// The machinery broke. The details are for the log alone.
    #[error("{0:#}")]
    Failed(Arc<anyhow::Error>),
}

impl Error {
    pub fn failed(error: impl Into<anyhow::Error>) -> Self {
        Self::Failed(Arc::new(error.into()))
    }

    /// Makes the refusal of a bulk write for which a disk has no room.
    pub fn low_disk_space() -> Self {
        Code::Busy.because(Reason::LowDiskSpace).into()
    }

    pub fn is_low_disk_space(&self) -> bool {
        matches!(self, Self::Refused(Refusal { reason: Some(Reason::LowDiskSpace), .. }))
    }

    /// Says whether this is `busy` or a failure. Those say nothing about the request itself, so a
    /// retry may succeed.
    pub fn is_transient(&self) -> bool {
        matches!(self.code(), None | Some(Code::Busy))
    }

    /// Returns the refusal's code, or `None` for a failure.
    pub fn code(&self) -> Option<Code> {
        if let Self::Refused(refusal) = self { Some(refusal.code) } else { None }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Code> for Error {
    fn from(code: Code) -> Self {
        Self::Refused(code.into())
    }
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::failed(error)
    }
}

/// Turns a lack of space into a refusal, and blames the temporary folder. Code that writes anywhere
/// else must convert its own errors.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        if !matches!(error.kind(), FileTooLarge | QuotaExceeded | StorageFull) {
            return Self::failed(error);
        }
        let folder = std::env::temp_dir();
        tracing::error!("the temporary folder {} has no room: {}", folder.display(), error.kind());
        Self::low_disk_space()
    }
}

/// MySQL's temporary errors: an interruption, a deadlock, and the ways that it closes a connection.
const TRANSIENT_ERRORS: [u16; 11] =
    [1317, 1213, 1053, 1152, 1158, 1159, 1160, 1161, 1927, 3169, 4031];
/// MySQL's errors that may need the operator: a lock's time-out, and too many connections.
const PERSISTENT_ERRORS: [u16; 4] = [LOCK_TIMEOUT, 1040, 1203, 1226];
/// The errors of a server that is not the primary, or not yet: it is read-only (1290, 1836), out of
/// service (1047, 3032), cannot commit in its group (3100, 3101, 3796, 3799), or is in an election
/// or a switchover (3781 to 3783, 4094).
const NOT_PRIMARY_ERRORS: [u16; 12] =
    [1290, 1836, 1047, 3032, 3100, 3101, 3796, 3799, 3781, 3782, 3783, 4094];
/// MySQL's errors that are safe to log in full, since they quote names and never values: denied
/// access, unknown names and a broken constraint.
const LOGGABLE_ERRORS: [u16; 7] = [1044, 1045, 1049, 1054, 1142, 1146, 3819];
/// MySQL's errors for a full disk. "The table is full" is one of them.
const DISK_FULL_ERRORS: [u16; 3] = [1021, 1114, 3675];
/// MySQL's errors that wrap an error of the operating system, from a file, a storage engine or a
/// commit.
const SYSTEM_ERRORS: [u16; 3] = [1026, 1030, 1180];
/// The errors of the two lists above that come from InnoDB's tables or from a commit.
const DATA_DISK_ERRORS: [u16; 3] = [1114, 1180, 3675];
const DUPLICATE_KEY: u16 = 1062;
pub(crate) const LOCK_TIMEOUT: u16 = 1205;

/// Turns a temporary error into `busy`, which means that the outcome is unknown and a retry is
/// safe. Any other error is a failure.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut};
        let is_among = |numbers: &[u16]| {
            mysql_error_number(&error).is_some_and(|found| numbers.contains(&found))
        };
        let message = error.to_string();
        match &error {
            Io(cause) if cause.kind() == ErrorKind::TimedOut => {
                tracing::error!("a statement was given up, since MySQL took too long");
            }
            // MySQL is known to be down, and the log has said so.
            Io(cause) if cause.kind() == ErrorKind::NotConnected => {}
            PoolTimedOut => tracing::error!("no connection to MySQL came free in time"),
            Io(_) | PoolClosed => tracing::warn!("MySQL is busy: {message}"),
            _ if is_disk_full(&error) => tracing::error!("MySQL's disk is full: {message}"),
            _ if is_among(&TRANSIENT_ERRORS) => tracing::warn!("MySQL is busy: {message}"),
            _ if is_server_state(&error) => tracing::error!("MySQL turned work away: {message}"),
            // A quoted value may be a secret, so the message is cut at the first quote.
            sqlx::Error::Database(_) if !is_among(&LOGGABLE_ERRORS) => {
                return anyhow!(
                    message
                        .split_once('\'')
                        .map_or(message.clone(), |(start, _)| format!("{start}…"))
                )
                .into();
            }
            _ => return anyhow!(message).into(),
        }
        Code::Busy.into()
    }
}

pub(crate) fn mysql_error_number(error: &sqlx::Error) -> Option<u16> {
    Some(error.as_database_error()?.try_downcast_ref::<MySqlDatabaseError>()?.number())
}

/// True for an error that comes from the server's state and says nothing against the statement.
pub(crate) fn is_server_state(error: &sqlx::Error) -> bool {
    let lists = [&TRANSIENT_ERRORS[..], &PERSISTENT_ERRORS, &NOT_PRIMARY_ERRORS];
    mysql_error_number(error).is_some_and(|number| lists.iter().any(|list| list.contains(&number)))
}

pub(crate) fn is_not_primary(error: &sqlx::Error) -> bool {
    mysql_error_number(error).is_some_and(|number| NOT_PRIMARY_ERRORS.contains(&number))
}

pub(crate) fn is_disk_full(error: &sqlx::Error) -> bool {
    mysql_error_number(error).is_some_and(|number| {
        DISK_FULL_ERRORS.contains(&number)
            || (SYSTEM_ERRORS.contains(&number) && error.to_string().contains("No space left"))
    })
}

/// Says whether it is the disk of MySQL's data that is full. A report can fill the one for temporary
/// tables and files, which stops no claim.
pub(crate) fn is_data_disk_full(error: &sqlx::Error) -> bool {
    mysql_error_number(error).is_some_and(|number| DATA_DISK_ERRORS.contains(&number))
        && is_disk_full(error)
        && !error.to_string().contains("#sql")
}

/// Leaves an item out of work that many shops share, such as a public list, if it fails to load.
/// One damaged row then cannot break that for everyone. The failure is logged, which alerts the
/// operator. A refusal, such as `busy`, is passed on.
pub fn unless_damaged<T>(id: u64, loaded: Result<T>) -> Result<Option<T>> {
    if let Err(Error::Failed(cause)) = &loaded {
        tracing::error!(id, "an item was left out, since it cannot be read: {cause:#}");
        return Ok(None);
    }
    loaded.map(Some)
}

/// Says whether an insert went in. A duplicate key gives `false` instead of an error.
pub fn inserted<T>(outcome: Result<T, sqlx::Error>) -> Result<bool> {
    match outcome {
        Ok(_) => Ok(true),
        Err(error) if mysql_error_number(&error) == Some(DUPLICATE_KEY) => Ok(false),
        Err(error) => Err(error.into()),
    }
}
