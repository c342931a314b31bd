//! One press of Grab, followed through to an answer.

use leptos::prelude::*;

use super::{
    calls::{Won, claim, fetch_ticket},
    state::State,
};
use crate::{Answer, Refused, polling};

/// The pauses between tries, which add up to about half a minute.
const PAUSES_MS: [u32; 10] = [0, 150, 300, 500, 1_000, 2_000, 3_000, 5_000, 8_000, 10_000];

/// `None` if no try got a final answer. The ticket is then kept, so that the next press asks about
/// the same claim and cannot win a second time.
pub async fn attempt(
    state: State,
    quantity: Option<String>,
    on_trouble: impl Fn(),
) -> Option<Answer<Won>> {
    let ticket = state.ticket;
    for pause_ms in PAUSES_MS {
        // The jitter keeps a crowd that was turned away together from coming back together.
        polling::pause(pause_ms + polling::steady_ms() as u32 % (pause_ms / 2 + 1)).await;
        match once(state, quantity.clone()).await {
            Some(Ok(won)) => {
                ticket.set(None);
                return Some(Ok(won));
            }
            // It expired without winning, or the page would have heard of the win.
            Some(Err(Refused { code, .. })) if code == "bad_ticket" => ticket.set(None),
            // This page's countdown can be a moment ahead of MySQL's clock.
            Some(Err(Refused { code, .. })) if code == "not_open" => {}
            Some(Err(refused))
                if !matches!(&*refused.code, "busy" | "rate_limited" | "internal") =>
            {
                return Some(Err(refused));
            }
            _ => on_trouble(),
        }
    }
    None
}

async fn once(state: State, quantity: Option<String>) -> Option<Answer<Won>> {
    let (drop, offer) = state.claimable.get_value().split();
    match have_ticket(state).await? {
        Ok(sealed) => polling::ask(claim(drop, offer, sealed, quantity)).await,
        Err(refused) => Some(Err(refused)),
    }
}

/// Fetches a ticket unless the page holds one. One that it holds is never replaced, since it may
/// already have won.
pub async fn have_ticket(state: State) -> Option<Answer<String>> {
    let (State { claimable, ticket, .. }, prover) = (state, state.prover());
    if ticket.get_untracked().is_none() {
        let (challenge, number) = match prover {
            Some(prover) => match prover.solution(claimable.get_value()).await? {
                Ok((challenge, number)) => (Some(challenge), Some(number)),
                Err(refused) => return Some(Err(refused)),
            },
            None => (None, None),
        };
        let (drop, offer) = claimable.get_value().split();
        let fetched = polling::ask(fetch_ticket(drop, offer, challenge, number)).await?;
        if fetched.as_ref().err().is_none_or(|refused| refused.code == "bad_ticket") {
            prover.inspect(|prover| prover.spend());
        }
        match fetched {
            Ok(fetched) => ticket.update(|held| _ = held.get_or_insert(fetched)),
            Err(refused) => return Some(Err(refused)),
        }
    }
    ticket.get_untracked().map(Ok)
}
