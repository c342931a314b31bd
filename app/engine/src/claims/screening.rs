//! Guesses which of a batch's claims will lose, so that they need not wait for the lock.
//!
//! The last batch usually tells: it left plenty, or nothing. Only between those is the gate asked.

use dibs_domain::id::StockId;

use super::{
    claim::Claim,
    claimable::Claimable,
    context::ClaimsContext,
    forecast::{Forecast, LastBatch},
};
use crate::stock::{
    Availability,
    gate::{self, Prediction},
};

pub struct Screening {
    pub likely_losers: Vec<Claim>,
    id: StockId,
    per_person: u32,
    pub forecast: Forecast,
    /// The gate's answer, if it was asked and gave one.
    prediction: Option<Prediction>,
}

impl Screening {
    pub async fn of<S: Claimable>(
        cx: &ClaimsContext,
        claimable: &S,
        id: StockId,
        claims: &[Claim],
    ) -> Self {
        let units = claims.iter().map(|claim| claim.quantity).sum();
        let forecast = match cx.state.forecasts.last_batch(id).map(|last| last.forecast(units)) {
            Some(Forecast::MostWillWin) if !S::SHARES_COMMITS => Forecast::Unsure,
            forecast => forecast.unwrap_or(Forecast::Unsure),
        };
        let (per_person, mut prediction) = (claimable.per_person(), None);
        if forecast == Forecast::Unsure && !claims.is_empty() {
            cx.state.gate_updates.cancel(id);
            let requests = Vec::from_iter(claims.iter().map(|it| (it.ticket.account, it.quantity)));
            prediction = gate::admit(&cx.infra, id, per_person, &requests).await;
        }
        let is_likely_winner = |index: usize| match &prediction {
            Some(gate) => gate.admitted.get(index) == Some(&true),
            None => forecast == Forecast::MostWillWin,
        };
        let losers = (0..claims.len()).filter(|index| !is_likely_winner(*index));
        let likely_losers = losers.map(|index| claims[index]).collect();
        Self { likely_losers, id, per_person, forecast, prediction }
    }

    /// Keeps what MySQL showed for the next batch, and corrects the gate with it. `won` says for
    /// each screened claim whether it did.
    pub async fn learn(self, cx: &ClaimsContext, won: Vec<bool>, seen: &Availability) {
        let remaining = seen.remaining;
        let were_most_refused = won.iter().filter(|won| **won).count() * 2 < won.len();
        cx.state.forecasts.note_batch(self.id, LastBatch { remaining, were_most_refused });
        if self.forecast != Forecast::Unsure {
            cx.state.gate_updates.schedule(&cx.infra, self.id, remaining);
        } else if self.prediction != Some(Prediction { admitted: won, remaining }) {
            let held =
                |(account, left): (&_, &u32)| (*account, self.per_person.saturating_sub(*left));
            let held = Vec::from_iter(seen.allowances.iter().map(held));
            gate::overwrite(&cx.infra, self.id, remaining, &held).await;
        }
    }
}
