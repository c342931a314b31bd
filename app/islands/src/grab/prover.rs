//! Solves a proof-of-work challenge before the button is pressed.

use leptos::prelude::*;

use super::calls::{Puzzle, Target, fetch_challenge};
use crate::{Answer, polling, puzzle};

/// How often a caller checks whether another has finished solving.
const WAIT_MS: u32 = 50;

/// A challenge, and the number that solves it.
pub type Solved = (String, u32);

/// Solves one challenge at a time, and keeps the solution until it is used.
#[derive(Clone, Copy)]
pub struct Prover {
    solved: StoredValue<Option<Solved>>,
    is_solving: StoredValue<bool>,
}

impl Prover {
    pub fn new() -> Self {
        Self { solved: StoredValue::new(None), is_solving: StoredValue::new(false) }
    }

    /// Returns the kept solution, or else fetches a challenge and solves it. Returns `None` if the
    /// server's answer was lost.
    pub async fn solution(self, target: Target) -> Option<Answer<Solved>> {
        while self.is_solving.get_value() {
            polling::pause(WAIT_MS).await;
        }
        if let Some(solved) = self.solved.get_value() {
            return Some(Ok(solved));
        }
        self.is_solving.set_value(true);

        let answer = match polling::ask(fetch_challenge(target)).await {
            Some(Ok(puzzle)) => Some(Ok(solve(puzzle).await)),
            Some(Err(refused)) => Some(Err(refused)),
            None => None,
        };
        self.solved.set_value(answer.clone().and_then(Result::ok));
        self.is_solving.set_value(false);
        answer
    }

    /// Discards the solution, once it has earned its ticket or been rejected.
    pub fn discard(self) {
        self.solved.set_value(None);
    }
}

async fn solve(Puzzle { challenge, salt, digest, limit }: Puzzle) -> Solved {
    (challenge, puzzle::find_number(&salt, &digest, limit).await)
}
