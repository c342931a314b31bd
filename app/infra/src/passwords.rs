//! Argon2id, off the async threads and on at most half the cores, so that a rush of sign-ins
//! cannot starve anything else.
//!
//! New passwords, checks and urgent checks wait in three queues, which take turns. So however long
//! one queue is, it delays the head of another by one hash.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use dibs_domain::refusal::Code;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};

use crate::{Error, Result};

/// The longest that a queue may be for each core, which is about five seconds of work.
const MAX_WAITING_PER_CORE: usize = 256;
/// How long a check that finds its queue full waits to be refused. An urgent check is made in that
/// time, so the answer's timing does not show whether there was one.
const REFUSAL_DELAY: Duration = Duration::from_millis(500);

/// Limits how many passwords are hashed at once, and how many callers may wait.
pub struct PasswordHashers {
    cores: Arc<Semaphore>,
    new_passwords: Queue,
    checks: Queue,
    urgent_checks: Queue,
}

struct Queue {
    slots: Semaphore,
    /// Lets one caller of this queue for each core hash or wait for a core. No queue can then line
    /// up more than that at the cores, so the queues take turns.
    turns: Arc<Semaphore>,
}

/// A permit to hash on one core. The core is given back when this and any hash that it started have
/// both ended.
pub struct HashPermit(Arc<[OwnedSemaphorePermit; 2]>);

impl Default for PasswordHashers {
    fn default() -> Self {
        let cores = (thread::available_parallelism().map_or(1, NonZero::get) / 2).max(1);
        Self::new(cores, cores * MAX_WAITING_PER_CORE)
    }
}

impl PasswordHashers {
    fn new(cores: usize, max_waiting: usize) -> Self {
        let queue =
            || Queue { slots: Semaphore::new(max_waiting), turns: Arc::new(Semaphore::new(cores)) };
        let cores = Arc::new(Semaphore::new(cores));
        Self { cores, new_passwords: queue(), checks: queue(), urgent_checks: queue() }
    }

    /// Waits for a core on which to hash a new account's password, or answers `busy` if too many
    /// are waiting already.
    pub async fn permit_to_register(&self) -> Result<HashPermit> {
        self.permit(&self.new_passwords).await
    }

    /// Waits for a core on which to hash the password that someone is changing to.
    pub async fn permit_to_change(&self) -> Result<HashPermit> {
        self.permit(&self.checks).await
    }

    /// Runs `check`, which says whether a password is right, once a core is free.
    ///
    /// An urgent check may run ahead of its place in the queue, even a full one. But only a right
    /// password is answered early. A wrong one waits for that place, so that a guesser gets the same
    /// answer after the same time whether or not the check was urgent.
    pub async fn check<F: Future<Output = Result<bool>>>(
        &self,
        is_urgent: bool,
        check: impl FnOnce(HashPermit) -> F,
    ) -> Result<bool> {
        let early =
            async { if is_urgent { self.permit(&self.urgent_checks).await.ok() } else { None } };
        let Ok(_slot) = self.checks.slots.try_acquire() else {
            let refuse_at = Instant::now() + REFUSAL_DELAY;
            if let Some(permit) = early.await
                && check(permit).await.unwrap_or(false)
            {
                return Ok(true);
            }
            sleep_until(refuse_at).await;
            return Err(Code::Busy.into());
        };
        let mut in_turn = Box::pin(self.core(&self.checks));
        let (permit, is_early) = tokio::select! {
            biased;
            permit = &mut in_turn => (permit?, false),
            Some(permit) = early => (permit, true),
        };
        let outcome = check(permit).await;
        if is_early && !matches!(outcome, Ok(true)) {
            in_turn.await?;
        }
        outcome
    }

    async fn permit(&self, queue: &Queue) -> Result<HashPermit> {
        let _slot = queue.slots.try_acquire().map_err(|_| Code::Busy)?;
        self.core(queue).await
    }

    async fn core(&self, queue: &Queue) -> Result<HashPermit> {
        let turn = queue.turns.clone().acquire_owned().await.map_err(Error::failed)?;
        let core = self.cores.clone().acquire_owned().await.map_err(Error::failed)?;
        Ok(HashPermit(Arc::new([core, turn])))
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

#[cfg(test)]
mod tests {
    use std::{cell::RefCell, future::ready};

    use futures_util::future::{join_all, poll_immediate};

    use super::*;

    /// Queues the callers in this order behind one who has the only core, and returns the order in
    /// which they are answered. A caller's name says what they ask for.
    async fn order_of_answers(max_waiting: usize, callers: &[&'static str]) -> Vec<String> {
        let (hashers, answered) = (&PasswordHashers::new(1, max_waiting), RefCell::new(Vec::new()));
        let call = async |name: &str| {
            let outcome = match name {
                "register" => hashers.permit_to_register().await.map(|_| true),
                _ => {
                    let check = |_permit| ready(Ok(!name.ends_with("guess")));
                    hashers.check(name.starts_with("staff"), check).await
                }
            };
            answered.borrow_mut().push(if outcome.is_ok() {
                name.into()
            } else {
                format!("{name} busy")
            });
        };
        let first = match callers[0] {
            "register" => hashers.permit_to_register().await.unwrap(),
            _ => hashers.permit_to_change().await.unwrap(),
        };
        let mut all = Box::pin(join_all(callers.iter().map(|name| call(name))));
        assert!(poll_immediate(&mut all).await.is_none());
        drop(first);
        all.await;
        answered.take()
    }

    #[tokio::test]
    async fn a_sign_in_passes_a_full_queue_of_registrations() {
        let order = order_of_answers(2, &["register", "register", "register", "shopper"]).await;
        assert_eq!(order, ["register busy", "shopper", "register", "register"]);
    }

    #[tokio::test]
    async fn staff_pass_a_flood_of_guesses_but_a_guess_at_their_password_keeps_its_place() {
        let order = order_of_answers(9, &["guess", "guess", "staff guess", "staff"]).await;
        let place = |name: &str| order.iter().rposition(|one| one == name).unwrap();
        assert!(
            place("staff") < place("guess") && place("guess") < place("staff guess"),
            "{order:?}"
        );
    }

    #[tokio::test]
    async fn a_full_queue_lets_staff_in_and_refuses_every_guess_alike() {
        let mut order =
            order_of_answers(2, &["guess", "guess", "guess", "staff guess", "staff"]).await;
        order.sort();
        assert_eq!(order, ["guess", "guess", "guess busy", "staff", "staff guess busy"]);
    }
}
