//! What the drop page knows, and what follows from it.

use leptos::{prelude::*, task::spawn_local};

use super::{
    Start, Words,
    attempt::{attempt, have_ticket},
    calls::{Claimable, Live, Window, Won, watch},
    prover::Prover,
};
use crate::polling;

const WATCH_MS: u32 = 2_000;
const TICK_MS: u32 = 100;
/// The button rests this long after a win, so that a double click takes one coupon.
const REST_MS: u32 = 700;
/// By this long after an order lapses, its units are back.
const LAPSE_MS: i64 = 2_000;

#[derive(Clone, Copy)]
pub struct State {
    pub claimable: StoredValue<Claimable>,
    prover: Prover,
    per_person: u32,
    pub words: StoredValue<Words>,
    pub live: RwSignal<Live>,
    pub ticket: RwSignal<Option<String>>,
    pub wins: RwSignal<Vec<Won>>,
    pub notice: RwSignal<Option<String>>,
    pub is_working: RwSignal<bool>,
    /// A claim went out and no answer came back.
    is_unsure: RwSignal<bool>,
    /// The server's clock, once it has been heard.
    now_ms: RwSignal<Option<i64>>,
}

impl State {
    pub fn new(start: Start, words: Words) -> Self {
        Self {
            claimable: StoredValue::new(start.claimable),
            prover: Prover::new(),
            per_person: start.per_person,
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

    /// Keeps the stock and the clock current, and has a ticket ready from the opening on.
    pub fn follow(self, is_signed_in: bool) {
        let offset_ms = StoredValue::new(None::<i64>);
        polling::every(WATCH_MS, move || async move {
            let (drop, offer) = self.claimable.get_value().split();
            let language =
                document().document_element().and_then(|page| page.get_attribute("lang"));
            if let Some(Ok((live, server_ms))) = polling::ask(watch(drop, offer, language)).await {
                // An answer is older than it looks, never newer, so a slow one only ever makes the
                // countdown late. The quickest so far is the nearest to the truth.
                offset_ms.update_value(|best| {
                    *best = (*best).max(Some(server_ms - polling::steady_ms()))
                });
                let is_ahead = matches!(live.window, Window::OpensAtMs(_));
                self.live.set(live);
                if let Some(prover) = self.prover().filter(|_| is_signed_in && is_ahead) {
                    spawn_local(
                        async move { _ = prover.solution(self.claimable.get_value()).await },
                    );
                }
            }
        });
        polling::every(TICK_MS, move || async move {
            self.now_ms.set(offset_ms.get_value().map(|offset| polling::steady_ms() + offset));
        });
        // Only the server knows whether the order was paid in the meantime.
        let is_stale = Memo::new(move |_| {
            self.has_lapsed() && !self.is_working.get() && !self.is_unsure.get()
        });
        Effect::new(move || _ = is_stale.get().then(|| window().location().reload()));
        let can_grab = Memo::new(move |_| is_signed_in && self.can_grab());
        Effect::new(move |could_grab: Option<bool>| {
            if can_grab.get() {
                // After a restock or a resumption, the last refusal no longer holds.
                if could_grab == Some(false) && !self.is_unsure.get_untracked() {
                    self.notice.set(None);
                }
                spawn_local(async move { _ = have_ticket(self).await });
            }
            can_grab.get()
        });
    }

    /// If each ticket takes a solved challenge.
    pub fn prover(self) -> Option<Prover> {
        self.live.with_untracked(|live| live.needs_proof).then_some(self.prover)
    }

    fn has_lapsed(self) -> bool {
        let first = self.wins.with(|wins| wins.iter().filter_map(|won| won.lapses_ms).min());
        first.zip(self.now_ms.get()).is_some_and(|(first, now)| now > first + LAPSE_MS)
    }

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

    pub fn allowance(self) -> u32 {
        self.per_person
            .saturating_sub(self.wins.with(|wins| wins.iter().map(|won| won.quantity).sum()))
    }

    pub fn is_at_limit(self) -> bool {
        self.allowance() == 0
    }

    pub fn is_sold_out(self) -> bool {
        self.live.with(|live| live.remaining == 0)
    }

    pub fn can_grab(self) -> bool {
        // A plain form cannot solve a challenge.
        let is_able = self.prover().is_none() || self.now_ms.with(Option::is_some);
        self.is_unsure.get()
            || (is_able
                && self.window() == Window::Open
                && !self.is_at_limit()
                && !self.is_sold_out())
    }

    pub fn press(self, quantity: Option<String>) {
        if self.is_working.get_untracked() {
            return;
        }
        self.is_working.set(true);
        self.notice.set(None);
        spawn_local(async move {
            let words = self.words.get_value();
            let on_trouble = || self.notice.set(Some(words.retrying.clone()));
            let answer = attempt(self, quantity, on_trouble).await;
            self.is_unsure.set(answer.is_none());
            match answer {
                Some(Ok(won)) => {
                    self.notice.set(None);
                    if !self.wins.with_untracked(|wins| wins.contains(&won)) {
                        self.wins.update(|wins| wins.insert(0, won));
                    }
                    polling::pause(REST_MS).await;
                }
                Some(Err(refused)) => self.notice.set(Some(refused.message)),
                None => self.notice.set(Some(words.unsure)),
            }
            self.is_working.set(false);
        });
    }
}
