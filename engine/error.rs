use std::sync::Arc;

use dibs_domain::refusal::{Code, Refusal};
use sqlx::mysql::MySqlDatabaseError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// An answer that the caller should get.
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

/// Too many connections, shutting down, lock time-out, deadlock, read-only, interrupted, killed.
const PASSING_ERRORS: [u16; 7] = [1040, 1053, 1205, 1213, 1290, 1317, 1927];
const DUPLICATE_KEY: u16 = 1062;

/// Trouble that passes is `busy`: the outcome is unknown, and asking again is safe.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut};
        if matches!(error, Io(_) | PoolClosed | PoolTimedOut)
            || number(&error).is_some_and(|number| PASSING_ERRORS.contains(&number))
        {
            tracing::warn!(%error, "MySQL is unavailable");
            return Code::Busy.into();
        }
        Self::failed(error)
    }
}

fn number(error: &sqlx::Error) -> Option<u16> {
    Some(error.as_database_error()?.try_downcast_ref::<MySqlDatabaseError>()?.number())
}

/// Whether an insert went in: `false` if a unique key already had the row.
pub(crate) fn inserted<T>(outcome: Result<T, sqlx::Error>) -> Result<bool> {
    match outcome {
        Ok(_) => Ok(true),
        Err(error) if number(&error) == Some(DUPLICATE_KEY) => Ok(false),
        Err(error) => Err(error.into()),
    }
}
