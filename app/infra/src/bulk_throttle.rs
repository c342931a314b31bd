//! Slows bulk work, such as an import or an export, while urgent batches are running on this node,
//! or while somebody of another party is waiting for it.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use crate::shares::{NO_PARTY, current_party};

const MAX_PAUSE: Duration = Duration::from_secs(2);
/// A party counts as active for this long after a request. A till's requests are so short that a
/// step would seldom end during one.
const ACTIVE_FOR: Duration = Duration::from_secs(1);
/// A step adds this many times its length to its party's debt, which passing time pays off. So
/// while another party is active, all of a party's bulk jobs together get a third of the time.
const COST: u32 = 3;
/// A party may owe this much without a pause, so a short job is never slowed.
const FREE_DEBT: Duration = Duration::from_secs(1);

/// Counts the urgent tasks that are running, and each party's bulk work. Clones share the counts.
#[derive(Clone, Default)]
pub struct BulkThrottle {
    urgent_tasks: Arc<AtomicUsize>,
    parties: Arc<Mutex<Parties>>,
}

#[derive(Default)]
struct Parties {
    /// The last two parties that were active, and when, the later first. Two are enough to tell any
    /// party whether another has been active.
    active: [Option<(u64, Instant)>; 2],
    /// When each party's debts will have been paid off.
    paid_at: HashMap<(u64, Work), Instant>,
}

/// Each kind of work has a debt of its own, so that none of a party's can starve another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Steps,
    /// The short jobs of this queue.
    Jobs(&'static str),
}

/// A guard that keeps bulk work throttled for as long as it lives.
pub(crate) struct UrgentTask(Arc<AtomicUsize>);

impl BulkThrottle {
    /// Pauses a bulk job between two steps, if it must yield. The caller must hold no lock and no
    /// shared place. While anything urgent is running, it sleeps nine times as long as the step
    /// took, so the work gets a tenth of the time. While another party than the job's is active, it
    /// sleeps off its party's debt.
    pub async fn pause(&self, step_began: Instant) {
        let step = step_began.elapsed();
        let mut pause = self.parties().charge(current_party(), Work::Steps, step, Instant::now());
        if self.urgent_tasks.load(Ordering::Relaxed) > 0 {
            pause = pause.max((step * 9).min(MAX_PAUSE));
        }
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
    }

    /// Says whether a party may start another of the short jobs that come in thousands, such as a
    /// list's mails. Work of [`NO_PARTY`] always may.
    pub(crate) fn may_start_job(&self, party: u64, queue: &'static str) -> bool {
        party == NO_PARTY || !self.parties().must_yield(party, Work::Jobs(queue), Instant::now())
    }

    /// Charges a party for such a job. Its own time says little, since it may wait for an outside
    /// server. So it counts as three commits, each as long as its lease took.
    pub(crate) fn note_job(&self, party: u64, queue: &'static str, lease_took: Duration) {
        self.parties().charge(party, Work::Jobs(queue), lease_took * 3, Instant::now());
    }

    /// Notes that somebody of a party is waiting for this node, so that others' bulk work yields.
    pub fn note_active(&self, party: u64) {
        self.parties().note_active(party, Instant::now());
    }

    pub(crate) fn urgent_task(&self) -> UrgentTask {
        self.urgent_tasks.fetch_add(1, Ordering::Relaxed);
        UrgentTask(self.urgent_tasks.clone())
    }

    fn parties(&self) -> MutexGuard<'_, Parties> {
        self.parties.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Parties {
    fn note_active(&mut self, party: u64, now: Instant) {
        if self.active[0].is_some_and(|(last, _)| last != party) {
            self.active[1] = self.active[0];
        }
        self.active[0] = Some((party, now));
    }

    /// Adds a step to its party's debt, and returns how long the party's job must pause. A party
    /// that is alone runs up no more than the free debt, and so yields as soon as another comes.
    fn charge(&mut self, party: u64, work: Work, step: Duration, now: Instant) -> Duration {
        let max_debt = if self.is_alone(party, now) { FREE_DEBT } else { FREE_DEBT + MAX_PAUSE };
        self.paid_at.retain(|_, at| *at > now);
        let paid_at = self.paid_at.entry((party, work)).or_insert(now);
        let debt = (*paid_at - now + step * COST).min(max_debt);
        *paid_at = now + debt;
        debt.saturating_sub(FREE_DEBT)
    }

    /// True if another party is active, and this one owes more than the free debt.
    fn must_yield(&self, party: u64, work: Work, now: Instant) -> bool {
        !self.is_alone(party, now)
            && self.paid_at.get(&(party, work)).is_some_and(|at| *at > now + FREE_DEBT)
    }

    fn is_alone(&self, party: u64, now: Instant) -> bool {
        self.active.iter().flatten().all(|(other, at)| *other == party || *at + ACTIVE_FOR <= now)
    }
}

impl Drop for UrgentTask {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_work_yields_and_only_to_another_party() {
        let (mut parties, now) = (Parties::default(), Instant::now());
        let step = Duration::from_millis(100);
        parties.note_active(1, now);
        assert!((0..50).all(|_| parties.charge(1, Work::Steps, step, now).is_zero()));

        [2, 1, 1].into_iter().for_each(|party| parties.note_active(party, now));
        assert_eq!(
            [(); 2].map(|()| parties.charge(1, Work::Steps, step, now)),
            [step * 3, step * 6]
        );
        assert_eq!(parties.charge(1, Work::Steps, step * 100, now), MAX_PAUSE);
        assert_eq!(parties.charge(2, Work::Steps, step, now), Duration::ZERO);
        assert_eq!(parties.charge(1, Work::Steps, step, now + ACTIVE_FOR), Duration::ZERO);
    }

    #[test]
    fn short_jobs_wait_only_for_their_own_debt_and_only_beside_another_party() {
        let (throttle, long) = (BulkThrottle::default(), Duration::from_secs(60));
        throttle.note_job(1, "mail", long);
        assert!(throttle.may_start_job(1, "mail"));
        // This party stays active for as long as the test may take.
        throttle.parties().note_active(2, Instant::now() + long);
        [0, 1].into_iter().for_each(|party| throttle.note_job(party, "mail", long));
        throttle.parties().charge(3, Work::Steps, long, Instant::now());
        assert_eq!(
            [0, 1, 3].map(|party| throttle.may_start_job(party, "mail")),
            [true, false, true]
        );
        assert!(throttle.may_start_job(1, "events"));
    }
}
