//! Argon2id, off the async threads and on at most half the cores, so that a rush of sign-ins
//! cannot starve anything else.

use std::{num::NonZero, sync::Arc, thread};

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use dibs_domain::refusal::Code;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result};

/// The longest queue for each core, which is about five seconds of work.
const MAX_WAITING_PER_CORE: usize = 256;

/// Limits how many passwords are hashed at once, and how many callers may wait.
pub struct PasswordHashers {
    cores: Arc<Semaphore>,
    queue_slots: Semaphore,
}

/// A permit to hash on one core. The core is given back when this and any hash that it started have
/// both ended.
pub struct HashPermit(Arc<OwnedSemaphorePermit>);

impl Default for PasswordHashers {
    fn default() -> Self {
        let cores = (thread::available_parallelism().map_or(1, NonZero::get) / 2).max(1);
        let queue_slots = Semaphore::new(cores * MAX_WAITING_PER_CORE);
        Self { cores: Arc::new(Semaphore::new(cores)), queue_slots }
    }
}

impl PasswordHashers {
    /// Waits for a free core, or answers `busy` if too many are waiting already.
    pub async fn permit(&self) -> Result<HashPermit> {
        let _slot = self.queue_slots.try_acquire().map_err(|_| Code::Busy)?;
        Ok(HashPermit(Arc::new(self.cores.clone().acquire_owned().await.map_err(Error::failed)?)))
    }
}

impl HashPermit {
    pub async fn hash(&self, password: &[u8]) -> Result<String> {
        let password = password.to_vec();
        let hash = self.run(move || Argon2::default().hash_password(&password)).await?;
        Ok(hash.map_err(Error::failed)?.to_string())
    }

    /// Checks a password against a hash. With no hash, it takes as long and returns `false`.
    pub async fn verify(&self, password: &[u8], hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash else { return self.hash(password).await.map(|_| false) };
        let (password, hash) = (password.to_vec(), PasswordHash::new(hash).map_err(Error::failed)?);
        self.run(move || Argon2::default().verify_password(&password, &hash).is_ok()).await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let core = self.0.clone();
        let task = tokio::task::spawn_blocking(move || (work(), core).0);
        task.await.map_err(Error::failed)
    }
}
