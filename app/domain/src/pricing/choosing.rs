//! Prices a cart with its codes and the shop's automatic offers, and suggests coupons for it.
//! Offers combine only if all of them are stackable.

use std::cmp::Reverse;

use super::{
    basket::Basket,
    fitted::{Candidate, Fitted},
    kinds::Reached,
    price::{Price, PricedCode, PricedLine, PricedOffer},
    search::{self, Choice, Combination, MAX_EXACT, Role},
};
use crate::{
    cart::MAX_CODES,
    id::TemplateId,
    refusal::{Code, Refusal},
    spec::Value,
};

pub struct Suggestions {
    /// The price with the best of the wallet's coupons, as a quote with their codes gives it.
    pub best: Price,
    /// What each of the wallet's coupons takes off by itself, or why it does not fit.
    pub alone: Vec<Result<i64, Refusal>>,
}

impl Basket<'_> {
    /// Prices the cart with all that is `typed`, and with those of the `automatic` offers that make
    /// the largest total. A typed code that does not fit refuses the cart.
    pub fn price(&self, typed: &[Candidate], automatic: &[Candidate]) -> Result<Price, Refusal> {
        let mut typed = Vec::from_iter(typed.iter().map(|it| Fitted::new(self, *it)));
        typed.sort_by_key(|(offer, _)| offer.rank());
        let exclusive = typed.iter().find(|(offer, _)| !is_stackable(offer));
        if let Some((offer, _)) = exclusive.filter(|_| typed.len() > 1) {
            return Err(offer.candidate.refuse(Code::NotStackable.into()));
        }
        for (offer, fits) in &typed {
            fits.clone().map_err(|refusal| offer.candidate.refuse(refusal))?;
        }
        let required = choices(typed.iter().map(|(offer, _)| offer), Role::Typed);
        let automatic = self.fitting(if exclusive.is_some() { &[] } else { automatic });
        let stackable = choices(automatic.iter().filter(|it| is_stackable(it)), Role::Automatic);
        let together = [required.as_slice(), &stackable].concat();
        let best = match stackable.len() {
            0 => None,
            1..=MAX_EXACT => search::exact(self, together),
            _ => search::all(self, together).ok(),
        };
        let mut best = match (best, search::all(self, required)) {
            (Some(best), Ok(typed_alone)) => best.or_better(typed_alone),
            (best, typed_alone) => best.map_or(typed_alone, Ok)?,
        };
        let rivals = automatic.iter().filter(|offer| typed.is_empty() && !is_stackable(offer));
        let mut rivals = Vec::from_iter(rivals.map(|offer| (offer.ceiling(self), offer)));
        rivals.sort_by_key(|(ceiling, _)| Reverse(*ceiling));
        for (ceiling, offer) in rivals {
            if ceiling < best.discount() {
                break;
            }
            best = best.or_better(self.alone(offer, Role::Automatic)?);
        }
        Ok(self.priced(best))
    }

    /// Finds the coupons that make the largest total, with the automatic offers. Among equals it takes
    /// the fewest, and then those that come first in `wallet`.
    pub fn best(&self, wallet: &[Candidate], automatic: &[Candidate]) -> Suggestions {
        let (offers, coupons) = (self.fitting(automatic), wallet.iter());
        let coupons = Vec::from_iter(coupons.map(|it| Fitted::new(self, *it)));
        let (mut best, mut alone, mut stackable) = (Combination::none(self), vec![], vec![]);
        for (place, (offer, fits)) in coupons.iter().enumerate() {
            let single = fits.clone().and_then(|()| self.alone(offer, Role::Wallet(place)));
            alone.push(single.as_ref().map(Combination::discount).map_err(Refusal::clone));
            let Ok(single) = single else { continue };
            if is_stackable(offer) {
                stackable.push((single.discount(), Choice { offer, role: Role::Wallet(place) }));
            }
            best = best.or_better(single);
        }
        stackable.sort_by_key(|(discount, _)| Reverse(*discount));
        let stackable = Vec::from_iter(stackable.into_iter().map(|(_, choice)| choice));
        let shops = choices(offers.iter().filter(|it| is_stackable(it)), Role::Automatic);
        best = self.stack(&stackable, &shops).into_iter().fold(best, Combination::or_better);
        let chosen = Vec::from_iter(best.places().into_iter().map(|place| wallet[place]));
        let without =
            self.price(&[], automatic).unwrap_or_else(|_| self.priced(Combination::none(self)));
        let with = self.price(&chosen, automatic).ok();
        Suggestions {
            best: with.filter(|it| it.discount() > without.discount()).unwrap_or(without),
            alone,
        }
    }

    /// True if the undiscounted cart meets an offer's conditions.
    pub fn fits(&self, value: &Value) -> bool {
        self.fit(value).1.is_ok()
    }

    /// Returns how far the cart goes with a discount that depends on it.
    pub fn reached(&self, value: &Value) -> Option<Reached> {
        self.fit(value).0.reached(self)
    }

    fn fit<'a>(&self, value: &'a Value) -> (Fitted<'a>, Result<(), Refusal>) {
        let candidate =
            Candidate { code: None, template: TemplateId(0), name: "", value, budget_left: None };
        Fitted::new(self, candidate)
    }

    /// Combines stackable coupons, which come with the largest first, and automatic offers. If there
    /// are too many for an exact search, it takes coupons in that order until more would add nothing.
    fn stack<'a>(&self, coupons: &[Choice<'a>], offers: &[Choice<'a>]) -> Option<Combination<'a>> {
        if coupons.len() + offers.len() <= MAX_EXACT {
            return search::exact(self, [coupons, offers].concat());
        }
        let with = |count: usize| search::all(self, [&coupons[..count], offers].concat()).ok();
        let total = |count: usize| with(count).map(|it| it.discount());
        let counts = Vec::from_iter(0..coupons.len().min(MAX_CODES));
        let largest = total(counts.len());
        with(counts.partition_point(|count| total(*count) < largest))
    }

    fn fitting<'a>(&self, candidates: &[Candidate<'a>]) -> Vec<Fitted<'a>> {
        let fitted = candidates.iter().map(|it| Fitted::new(self, *it));
        fitted.filter_map(|(offer, fits)| fits.is_ok().then_some(offer)).collect()
    }

    fn alone<'a>(&self, offer: &'a Fitted, role: Role) -> Result<Combination<'a>, Refusal> {
        search::all(self, vec![Choice { offer, role }])
    }

    fn priced(&self, Combination { mut applied, balance }: Combination) -> Price {
        let lines = self.lines.iter().zip(balance.lines).map(|(line, left)| PricedLine {
            discount: line.amount() - left,
            line: line.clone(),
            returned: 0,
        });
        let mut price = Price { lines: lines.collect(), codes: Vec::new(), automatic: Vec::new() };
        applied.sort_by_key(|(choice, _)| choice.offer.rank());
        for (Choice { offer, .. }, discount) in applied {
            let (template, name) = (offer.candidate.template, offer.candidate.name.to_owned());
            match offer.candidate.code.cloned() {
                Some(code) => price.codes.push(PricedCode { code, name, discount }),
                None => price.automatic.push(PricedOffer { template, name, discount }),
            }
        }
        price
    }
}

fn is_stackable(offer: &Fitted) -> bool {
    offer.candidate.value.rules.stackable
}

fn choices<'a>(offers: impl Iterator<Item = &'a Fitted<'a>>, role: Role) -> Vec<Choice<'a>> {
    offers.map(|offer| Choice { offer, role }).collect()
}
