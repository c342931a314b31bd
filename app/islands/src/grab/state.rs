//! The island's reactive state, and the values derived from it.

use leptos::{prelude::*, task::spawn_local};

use super::{
    calls::{Live, Target, Window, Won, fetch_live, fetch_ticket},
    props::{Start, Words},
    prover::Prover,
};
use crate::{Answer, Refused, polling};

/// How often the page polls the server.
const POLL_MS: u32 = 2_000;
/// How often the countdown's clock advances.
const TICK_MS: u32 = 100;
/// How long the page waits to reload after an order expires or a draw closes. The wait gives the
/// server time to act on it.
const RELOAD_DELAY_MS: i64 = 2_000;
/// The query of a page that tells a stranger that their browser did not keep the guest's cookie.
pub const COOKIES_REFUSED: &str = "?cookies=refused";

#[derive(Clone, Copy)]
pub struct State {
    pub target: StoredValue<Target>,
    prover: Prover,
    is_draw: bool,
    pub is_stranger: bool,
    /// How much of the limit per person the shopper has used up.
    pub held: RwSignal<u32>,
    pub words: StoredValue<Words>,
    pub live: RwSignal<Live>,
    pub ticket: RwSignal<Option<String>>,
    pub wins: RwSignal<Vec<Won>>,
    pub notice: RwSignal<Option<String>>,
    /// True while a press is being handled.
    pub is_working: RwSignal<bool>,
    /// True if a claim was sent and got no final answer, and so may have won.
    pub is_unsure: RwSignal<bool>,
    /// The server's time in Unix milliseconds. It is `None` until the first poll is answered.
    now_ms: RwSignal<Option<i64>>,
}

impl State {
    pub fn new(start: Start, words: Words) -> Self {
        Self {
            target: StoredValue::new(start.target),
            prover: Prover::new(),
            is_draw: start.is_draw,
            is_stranger: start.is_stranger,
            held: RwSignal::new(start.held),
            words: StoredValue::new(words),
            live: RwSignal::new(start.live),
            ticket: RwSignal::new(start.ticket),
            wins: RwSignal::new(start.wins),
            notice: RwSignal::new(start.notice),
            is_working: RwSignal::new(false),
            is_unsure: RwSignal::new(start.is_unsure),
            now_ms: RwSignal::new(None),
        }
    }

    /// Starts the background work that keeps the stock and the clock current. If `prefetches`, it
    /// also has a ticket ready from the opening on.
    pub fn start_polling(self, prefetches: bool) {
        let offset_ms = StoredValue::new(None::<i64>);
        polling::every(POLL_MS, move || async move {
            let language =
                document().document_element().and_then(|page| page.get_attribute("lang"));
            if let Some(Ok((live, server_ms))) =
                polling::ask(fetch_live(self.target.get_value(), language)).await
            {
                // The server's time is already old when it arrives, so a slow answer can only make
                // the countdown late. The largest offset, from the quickest answer, is the most
                // accurate.
                offset_ms.update_value(|best| {
                    *best = (*best).max(Some(server_ms - polling::monotonic_ms()))
                });
                let is_upcoming = matches!(live.window, Window::OpensAtMs(_));
                self.live.set(live);
                if let Some(prover) = self.prover().filter(|_| prefetches && is_upcoming) {
                    spawn_local(async move { _ = prover.solution(self.target.get_value()).await });
                }
            }
        });
        polling::every(TICK_MS, move || async move {
            self.now_ms.set(offset_ms.get_value().map(|offset| polling::monotonic_ms() + offset));
        });
        // Reload when a win lapses or a draw closes, since only the server knows whether the order
        // was paid meanwhile, or who has won.
        let is_stale = Memo::new(move |_| {
            let is_drawn = self.is_draw && self.window() == Window::Closed;
            (is_drawn || self.has_lapsed()) && !self.is_working.get() && !self.is_unsure.get()
        });
        Effect::new(move || _ = is_stale.get().then(|| reload("")));
        let can_grab = Memo::new(move |_| self.can_grab());
        Effect::new(move |could_grab: Option<bool>| {
            if can_grab.get() {
                // After a restock or a resumption, the last refusal no longer holds.
                if could_grab == Some(false) && !self.is_unsure.get_untracked() {
                    self.notice.set(None);
                }
                if prefetches {
                    spawn_local(async move {
                        if let Some(Err(refused)) = ensure_ticket(self).await {
                            self.reload_if_outdated(&refused);
                        }
                    });
                }
            }
            can_grab.get()
        });
    }

    /// Returns the prover, if a ticket takes proof of work.
    pub fn prover(self) -> Option<Prover> {
        self.live.with_untracked(|live| live.needs_proof).then_some(self.prover)
    }

    /// True if one of the wins shown is out of date: an order has expired, or a draw has closed.
    fn has_lapsed(self) -> bool {
        let first = self.wins.with(|wins| wins.iter().filter_map(|won| won.lapses_ms).min());
        first.zip(self.now_ms.get()).is_some_and(|(first, now)| now > first + RELOAD_DELAY_MS)
    }

    /// Returns the window, which opens when the countdown ends, without waiting for the next poll.
    pub fn window(self) -> Window {
        match (self.live.with(|live| live.window), self.now_ms.get()) {
            (Window::OpensAtMs(opening), Some(now)) if now >= opening => Window::Open,
            (window, _) => window,
        }
    }

    pub fn seconds_to_opening(self) -> Option<i64> {
        let Window::OpensAtMs(opening) = self.window() else { return None };
        Some((opening - self.now_ms.get()? + 999) / 1_000)
    }

    /// Returns how many more units the shopper may have.
    pub fn allowance(self) -> u32 {
        self.live.with(|live| live.per_person).saturating_sub(self.held.get())
    }

    pub fn is_at_limit(self) -> bool {
        self.allowance() == 0
    }

    /// True if there is nothing left to press, in which case the button is not shown.
    pub fn is_finished(self) -> bool {
        !self.is_unsure.get() && (self.is_at_limit() || self.window() == Window::Closed)
    }

    pub fn is_sold_out(self) -> bool {
        self.live.with(|live| live.remaining == 0)
    }

    /// True if the button is enabled. It always is while a claim's outcome is unknown, so that the
    /// shopper can ask again.
    pub fn can_grab(self) -> bool {
        // A plain form cannot solve a challenge, so wait for the wasm, whose first poll sets the
        // clock.
        let can_get_ticket = self.prover().is_none() || self.now_ms.with(Option::is_some);
        self.is_unsure.get()
            || (can_get_ticket
                && self.window() == Window::Open
                && !self.is_at_limit()
                && !self.is_sold_out())
    }

    /// Reloads the page if a refusal shows that it no longer knows its shopper: they have no
    /// session, or have been given a prize elsewhere. The new page says what they may do.
    pub fn reload_if_outdated(self, refused: &Refused) {
        match &*refused.code {
            "unauthenticated" if self.is_stranger => reload(COOKIES_REFUSED),
            "unauthenticated" | "limit_reached" => reload(""),
            _ => {}
        }
    }
}

/// Loads the page anew, with this query. The browser's own reload would repeat a form post that led
/// here.
fn reload(query: &str) {
    let location = window().location();
    _ = location.pathname().and_then(|path| location.replace(&(path + query)));
}

/// Returns the page's ticket, and fetches one first if the page has none. A ticket that the page
/// holds is never replaced, since it may already have won. Returns `None` if no answer came.
pub async fn ensure_ticket(state: State) -> Option<Answer<String>> {
    let (State { target, ticket, .. }, prover) = (state, state.prover());
    if ticket.get_untracked().is_none() {
        let (challenge, number) = match prover {
            Some(prover) => match prover.solution(target.get_value()).await? {
                Ok((challenge, number)) => (Some(challenge), Some(number)),
                Err(refused) => return Some(Err(refused)),
            },
            None => (None, None),
        };

        let fetched = polling::ask(fetch_ticket(target.get_value(), challenge, number)).await?;
        if fetched.as_ref().err().is_none_or(|refused| refused.code == "bad_ticket") {
            prover.inspect(|prover| prover.discard());
        }
        match fetched {
            Ok(fetched) => ticket.update(|held| _ = held.get_or_insert(fetched)),
            Err(refused) => return Some(Err(refused)),
        }
    }
    ticket.get_untracked().map(Ok)
}
