//! Follows one press of Grab through to an answer, retrying as needed.

use leptos::{prelude::*, task::spawn_local};

use super::{
    calls::{Won, claim},
    state::{State, ensure_ticket},
};
use crate::{Answer, Refused, polling};

/// The pause before each try. Together they come to about half a minute.
const PAUSES_MS: [u32; 10] = [0, 150, 300, 500, 1_000, 2_000, 3_000, 5_000, 8_000, 10_000];
/// How long the button ignores presses after a win, so that a double click takes one coupon.
const COOLDOWN_MS: u32 = 700;

impl State {
    /// Handles a press of the button, unless another is still being handled.
    pub fn press(self, quantity: Option<String>) {
        if self.is_working.get_untracked() {
            return;
        }
        if self.is_stranger {
            // A tap from before the wasm ran may still be loading, and would make a second guest.
            _ = window().stop();
        }
        self.is_working.set(true);
        self.notice.set(None);
        spawn_local(async move {
            let words = self.words.get_value();
            let on_retry = || self.notice.set(Some(words.retrying.clone()));
            let answer = attempt(self, quantity, on_retry).await;
            self.is_unsure.set(answer.is_none());
            match answer {
                Some(Ok(won)) => {
                    self.notice.set(None);
                    if !self.wins.with_untracked(|wins| wins.contains(&won)) {
                        self.held.set(self.held.get_untracked() + won.quantity);
                        self.wins.update(|wins| wins.insert(0, won));
                    }
                    polling::pause(COOLDOWN_MS).await;
                }
                Some(Err(refused)) => {
                    self.reload_if_outdated(&refused);
                    self.notice.set(Some(refused.message));
                }
                None => self.notice.set(Some(words.unsure)),
            }
            self.is_working.set(false);
        });
    }
}

/// Sends the claim until it gets a final answer, and calls `on_retry` whenever a try fails for a
/// temporary reason. Returns `None` if no try got a final answer. The ticket is then kept, so that
/// the next press asks about the same claim and cannot win a second time.
async fn attempt(
    state: State,
    quantity: Option<String>,
    on_retry: impl Fn(),
) -> Option<Answer<Won>> {
    let ticket = state.ticket;
    for pause_ms in PAUSES_MS {
        // The jitter keeps a crowd that was turned away together from coming back together.
        polling::pause(pause_ms + polling::monotonic_ms() as u32 % (pause_ms / 2 + 1)).await;
        match try_once(state, quantity.clone()).await {
            Some(Ok(won)) => {
                ticket.set(None);
                return Some(Ok(won));
            }
            // A ticket that has won is answered with its win, even after it expires. So this one
            // never won, and it is safe to replace.
            Some(Err(Refused { code, .. })) if code == "bad_ticket" => ticket.set(None),
            // This page's countdown can be a moment ahead of MySQL's clock.
            Some(Err(Refused { code, .. })) if code == "not_open" => {}
            Some(Err(refused))
                if !matches!(&*refused.code, "busy" | "rate_limited" | "internal") =>
            {
                return Some(Err(refused));
            }
            _ => on_retry(),
        }
    }
    None
}

/// Sends the claim once, after fetching a ticket if need be. Returns `None` if no answer came.
async fn try_once(state: State, quantity: Option<String>) -> Option<Answer<Won>> {
    match ensure_ticket(state).await? {
        Ok(sealed) => polling::ask(claim(state.target.get_value(), sealed, quantity)).await,
        Err(refused) => Some(Err(refused)),
    }
}
