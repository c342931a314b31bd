//! One press of Grab, followed through to an answer.

use leptos::prelude::*;

use super::calls::{Stall, Won, claim, fetch_ticket};
use crate::{Answer, Refused, polling};

/// The pauses between tries, which add up to about half a minute.
const PAUSES_MS: [u32; 10] = [0, 150, 300, 500, 1_000, 2_000, 3_000, 5_000, 8_000, 10_000];

/// `None` if no try got a final answer. The ticket is then kept, so that the next press asks about
/// the same claim and cannot win a second time.
pub async fn attempt(
    stall: Stall,
    quantity: Option<String>,
    ticket: RwSignal<Option<String>>,
    on_trouble: impl Fn(),
) -> Option<Answer<Won>> {
    for pause_ms in PAUSES_MS {
        // The jitter keeps a crowd that was turned away together from coming back together.
        polling::pause(pause_ms + polling::steady_ms() as u32 % (pause_ms / 2 + 1)).await;
        match once(&stall, quantity.clone(), ticket).await {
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

async fn once(
    stall: &Stall,
    quantity: Option<String>,
    ticket: RwSignal<Option<String>>,
) -> Option<Answer<Won>> {
    let (drop, offer) = stall.clone().split();
    match have_ticket(stall, ticket).await? {
        Ok(sealed) => polling::ask(claim(drop, offer, sealed, quantity)).await,
        Err(refused) => Some(Err(refused)),
    }
}

/// Fetches a ticket unless the page holds one. One that it holds is never replaced, since it may
/// already have won.
pub async fn have_ticket(
    stall: &Stall,
    ticket: RwSignal<Option<String>>,
) -> Option<Answer<String>> {
    if ticket.get_untracked().is_none() {
        let (drop, offer) = stall.clone().split();
        match polling::ask(fetch_ticket(drop, offer)).await? {
            Ok(fetched) => ticket.update(|held| _ = held.get_or_insert(fetched)),
            Err(refused) => return Some(Err(refused)),
        }
    }
    ticket.get_untracked().map(Ok)
}
