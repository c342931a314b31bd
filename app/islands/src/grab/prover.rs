//! Solves a challenge ahead of the press, a slice at a time so that the page stays alive.

use leptos::prelude::*;
use sha2::{Digest, Sha256};

use super::calls::{Claimable, Puzzle, fetch_challenge};
use crate::{Answer, polling};

const SLICE_MS: i64 = 40;
const WAIT_MS: u32 = 50;

/// A challenge and its number.
pub type Solved = (String, u32);

#[derive(Clone, Copy)]
pub struct Prover {
    solved: StoredValue<Option<Solved>>,
    is_solving: StoredValue<bool>,
}

impl Prover {
    pub fn new() -> Self {
        Self { solved: StoredValue::new(None), is_solving: StoredValue::new(false) }
    }

    /// The same one each time, until it is spent. `None` if the server's answer was lost.
    pub async fn solution(self, claimable: Claimable) -> Option<Answer<Solved>> {
        while self.is_solving.get_value() {
            polling::pause(WAIT_MS).await;
        }
        if let Some(solved) = self.solved.get_value() {
            return Some(Ok(solved));
        }
        self.is_solving.set_value(true);
        let (drop, offer) = claimable.split();
        let answer = match polling::ask(fetch_challenge(drop, offer)).await {
            Some(Ok(puzzle)) => Some(Ok(solve(puzzle).await)),
            Some(Err(refused)) => Some(Err(refused)),
            None => None,
        };
        self.solved.set_value(answer.clone().and_then(Result::ok));
        self.is_solving.set_value(false);
        answer
    }

    pub fn spend(self) {
        self.solved.set_value(None);
    }
}

async fn solve(Puzzle { challenge, salt, digest, limit }: Puzzle) -> Solved {
    let (salted, mut rested_at) = (Sha256::new_with_prefix(salt), polling::steady_ms());
    for number in 0..limit {
        if salted.clone().chain_update(number.to_string()).finalize()[..] == digest[..] {
            return (challenge, number);
        }
        if number % 1_000 == 0 && polling::steady_ms() - rested_at > SLICE_MS {
            polling::pause(0).await;
            rested_at = polling::steady_ms();
        }
    }
    (challenge, limit)
}
