//! Prices a cart with its codes and the shop's automatic offers, and suggests coupons for it.
//! Offers combine only if all of them are stackable.

use std::cmp::Reverse;

use super::{
    basket::Basket,
    fitted::Fitted,
    kinds::Reached,
    offer::{Candidate, Offer},
    price::{Price, PricedCode, PricedLine, PricedOffer},
    search::{self, Choice, Combination, MAX_EXACT, Role},
};
use crate::{
    cart::MAX_CODES,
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
    /// the largest total discount. A typed code that does not fit refuses the cart.
    pub fn price(&self, typed: &[Candidate], automatic: &[Candidate]) -> Result<Price, Refusal> {
        let typed = self.check_typed(typed)?;
        let is_exclusive = !typed.iter().all(Offer::is_stackable);
        self.combine(&typed, &self.fitting(if is_exclusive { &[] } else { automatic }))
    }

    /// Finds the coupons that, together with the automatic offers, take the most off. Among equals
    /// it takes the fewest, and then those that come first in `wallet`.
    pub fn best(&self, wallet: &[Candidate], automatic: &[Candidate]) -> Suggestions {
        let (offers, coupons) = (self.fitting(automatic), wallet.iter());
        let coupons = Vec::from_iter(coupons.map(|it| Offer::new(self, *it)));
        let (mut best, mut alone, mut stackable) = (Combination::none(self), vec![], vec![]);
        for (place, (offer, fits)) in coupons.iter().enumerate() {
            let single = fits.clone().and_then(|()| self.alone(offer, Role::Wallet(place)));
            alone.push(single.as_ref().map(Combination::discount).map_err(Refusal::clone));
            let Ok(single) = single else { continue };
            if offer.is_stackable() {
                stackable.push((single.discount(), Choice { offer, role: Role::Wallet(place) }));
            }
            best = best.or_better(single);
        }
        stackable.sort_by_key(|(discount, _)| Reverse(*discount));
        let stackable = Vec::from_iter(stackable.into_iter().map(|(_, choice)| choice));
        let shops = choices(offers.iter().filter(|it| it.is_stackable()), Role::Automatic);
        best = self.stack(&stackable, &shops).into_iter().fold(best, Combination::or_better);
        let chosen = Vec::from_iter(best.places().into_iter().map(|place| wallet[place]));
        let without =
            self.combine(&[], &offers).unwrap_or_else(|_| self.priced(Combination::none(self)));
        let with = self.check_typed(&chosen).and_then(|typed| self.combine(&typed, &offers)).ok();
        Suggestions {
            best: with.filter(|it| it.discount() > without.discount()).unwrap_or(without),
            alone,
        }
    }

    /// True if the undiscounted cart meets an offer's conditions.
    pub fn fits(&self, value: &Value) -> bool {
        Fitted::new(self, value).1.is_ok()
    }

    /// Returns how far the cart goes with a discount that depends on it.
    pub fn reached(&self, value: &Value) -> Option<Reached> {
        Fitted::new(self, value).0.reached(self)
    }

    /// Fits the typed codes to the cart. It refuses unless they all fit, and may be used together.
    fn check_typed<'a>(&self, typed: &[Candidate<'a>]) -> Result<Vec<Offer<'a>>, Refusal> {
        let mut typed = Vec::from_iter(typed.iter().map(|it| Offer::new(self, *it)));
        typed.sort_by_key(|(offer, _)| offer.rank());
        let exclusive = typed.iter().find(|(offer, _)| !offer.is_stackable());
        if let Some((offer, _)) = exclusive.filter(|_| typed.len() > 1) {
            return Err(offer.candidate.refuse(Code::NotStackable.into()));
        }
        let mut offers = Vec::new();
        for (offer, fits) in typed {
            fits.map_err(|refusal| offer.candidate.refuse(refusal))?;
            offers.push(offer);
        }
        Ok(offers)
    }

    /// Does as [`Self::price`] with offers that are known to fit.
    fn combine<'a>(
        &self,
        typed: &'a [Offer<'a>],
        automatic: &'a [Offer<'a>],
    ) -> Result<Price, Refusal> {
        let (required, may_stack) =
            (choices(typed.iter(), Role::Typed), typed.iter().all(Offer::is_stackable));
        let stackable = automatic.iter().filter(|it| may_stack && it.is_stackable());
        let stackable = choices(stackable, Role::Automatic);
        let together = [required.as_slice(), &stackable].concat();
        let mut best = match stackable.len() {
            0 => search::all(self, required)?,
            // The search also tries the typed codes with no offer. If it finds nothing, they are
            // applied once more, to learn why the cart is refused.
            1..=MAX_EXACT => match search::exact(self, together) {
                Some(best) => best,
                None => search::all(self, required)?,
            },
            _ => match (search::all(self, together), search::all(self, required)) {
                (Ok(all), Ok(typed_alone)) => all.or_better(typed_alone),
                (all, typed_alone) => all.or(typed_alone)?,
            },
        };
        let rivals = automatic.iter().filter(|offer| typed.is_empty() && !offer.is_stackable());
        let mut rivals = Vec::from_iter(rivals.map(|offer| (offer.fitted.ceiling(self), offer)));
        rivals.sort_by_key(|(ceiling, _)| Reverse(*ceiling));
        for (ceiling, offer) in rivals {
            if ceiling < best.discount() {
                break;
            }
            best = best.or_better(self.alone(offer, Role::Automatic)?);
        }
        Ok(self.priced(best))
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

    fn fitting<'a>(&self, candidates: &[Candidate<'a>]) -> Vec<Offer<'a>> {
        let fitted = candidates.iter().map(|it| Offer::new(self, *it));
        fitted.filter_map(|(offer, fits)| fits.is_ok().then_some(offer)).collect()
    }

    fn alone<'a>(&self, offer: &'a Offer, role: Role) -> Result<Combination<'a>, Refusal> {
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

fn choices<'a>(offers: impl Iterator<Item = &'a Offer<'a>>, role: Role) -> Vec<Choice<'a>> {
    offers.map(|offer| Choice { offer, role }).collect()
}
