//! A semaphore that keeps the rule of sharing.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use dibs_domain::refusal::Code;
use tokio::sync::oneshot;

use super::rule::{Places, RoundRobin};

/// A bounded number of places, of which a party may take one only while it holds fewer than are
/// free. Clones share the places.
#[derive(Clone)]
pub struct Shares(Arc<Mutex<State>>);

struct State {
    places: Places,
    turns: RoundRobin,
    /// Each party's waiters, oldest first. There is never room for a party that has any.
    waiting: HashMap<u64, VecDeque<oneshot::Sender<()>>>,
}

/// One place, which is given back when this is dropped.
#[must_use]
pub struct Place {
    shares: Shares,
    party: u64,
    /// This is set until the waiter has heard that the place is its own.
    granted: Option<oneshot::Receiver<()>>,
}

impl Shares {
    pub fn new(places: usize) -> Self {
        let (places, turns) = (Places::new(places), RoundRobin::default());
        Self(Arc::new(Mutex::new(State { places, turns, waiting: HashMap::new() })))
    }

    /// Takes a place, or answers `busy` if the party may not have one now.
    pub fn try_take(&self, party: u64) -> Result<Place, Code> {
        let mut state = self.state();
        if !state.places.has_room_for(party) {
            return Err(Code::Busy);
        }
        state.places.take(party);
        Ok(Place { shares: self.clone(), party, granted: None })
    }

    /// Waits for a place. The parties that are waiting take turns. Giving up the wait loses no place.
    pub async fn take(&self, party: u64) -> Place {
        let (grant, granted) = oneshot::channel();
        {
            let mut state = self.state();
            state.waiting.entry(party).or_default().push_back(grant);
            state.hand_out();
        }
        let mut place = Place { shares: self.clone(), party, granted: Some(granted) };
        if let Some(granted) = &mut place.granted {
            // This cannot fail, since the sender is never dropped without sending.
            _ = granted.await;
        }
        place.granted = None;
        place
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Gives places to waiters until there is room for none, and forgets those that have given up.
    fn hand_out(&mut self) {
        let Self { places, turns, waiting } = self;
        loop {
            let with_room = waiting.keys().copied().filter(|party| places.has_room_for(*party));
            let Some(party) = turns.choose(with_room) else { return };
            let waiters = waiting.entry(party).or_default();
            if waiters.pop_front().is_some_and(|grant| grant.send(()).is_ok()) {
                places.take(party);
            }
            if waiters.is_empty() {
                waiting.remove(&party);
            }
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = self.shares.state();
        // Grants are sent under the lock, so none can come between this check and the receiver's end.
        let is_held = self.granted.take().is_none_or(|mut granted| granted.try_recv().is_ok());
        if is_held {
            state.places.give_back(self.party);
            state.hand_out();
        }
    }
}
