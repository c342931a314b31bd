//! When this node may send its next mail or text: the rate limit, and the pause while the server
//! will not accept the sender.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep_until};

/// A pause doubles from this up to `LONGEST_PAUSE`, for as long as the next message fails.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Pace {
    /// The least time between two messages.
    pub gap: Duration,
    state: Mutex<State>,
}

struct State {
    next_turn: Instant,
    /// The latest pause's length and its end. It is kept after that end, until a message gets through.
    pause: Option<(Duration, Instant)>,
}

impl Pace {
    pub fn new(gap: Duration) -> Self {
        Self { gap, state: Mutex::new(State { next_turn: Instant::now(), pause: None }) }
    }

    /// Waits until a message could go at once. It reserves nothing.
    pub async fn ready(&self) {
        while let Some(time) = self.held_until() {
            // New settings end a pause early.
            sleep_until(time.min(Instant::now() + FIRST_PAUSE)).await;
        }
    }

    /// Reserves the next turn under the rate limit, and waits for it.
    pub async fn take_turn(&self) {
        let turn = {
            let mut state = self.state();
            let turn = state.next_turn.max(Instant::now());
            state.next_turn = turn + self.gap;
            turn
        };
        sleep_until(turn).await;
    }

    /// Starts a pause. Messages that were in flight together make only one.
    pub fn back_off(&self) {
        let (mut state, now) = (self.state(), Instant::now());
        let length = match state.pause {
            None => FIRST_PAUSE,
            Some((_, end)) if now < end => return,
            Some((length, _)) => LONGEST_PAUSE.min(length * 2),
        };
        state.pause = Some((length, now + length));
    }

    pub fn resume(&self) {
        self.state().pause = None;
    }

    pub fn pause(&self) -> Option<Duration> {
        self.state().pause.map(|(length, _)| length)
    }

    fn held_until(&self) -> Option<Instant> {
        let state = self.state();
        let time = state.pause.map_or(state.next_turn, |(_, end)| end.max(state.next_turn));
        (time > Instant::now()).then_some(time)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
