//! Checks whether a cart may use its codes, and prices it. A hold makes the same checks before it
//! takes the coupons.

use std::{
    borrow::{Borrow, Cow},
    collections::BTreeMap,
};

use dibs_domain::{
    cart::Cart,
    claim::{self, HolderCounts},
    code::CouponCode,
    coupon::Status,
    discount::Discount,
    id::ShopId,
    own_code,
    pricing::{Basket, Candidate, Price},
    redemption::Redemption,
    refusal::{Code, Reason, Refusal},
    spec::Value,
    till,
};
use dibs_infra::{Result, batcher::TimeSlice};

use super::{
    command::{Attempt, Lookup, QuoteRequest},
    context::CheckoutContext,
    guesses::{Guesser, Guesses},
    working_set::{Found, WorkingSet},
};
use crate::{coupons::issuing::IssueState, shops};

/// Prices a batch of quotes from one snapshot, taking no lock.
pub async fn run(
    cx: CheckoutContext,
    shop: ShopId,
    requests: Vec<(QuoteRequest, Attempt)>,
) -> Result<Vec<Result<Price>>> {
    let shop = shops::get(&cx.shops, shop).await?;
    let guesses = Guesses::load(&cx.infra, requests.iter().map(|(it, _)| &it.guesser).collect());
    let lookups: Vec<Lookup> = requests
        .iter()
        .map(|(request, _)| Lookup {
            reference: request.own.as_ref(),
            cart: Some(&request.cart),
            may_free: true,
        })
        .collect();
    let (working_set, mut guesses) = tokio::join!(WorkingSet::read(&cx, shop, &lookups), guesses);
    let working_set = working_set?;
    let (mut answers, mut slice) = (Vec::new(), TimeSlice::start());
    for (request, attempt) in &requests {
        answers.push(answer(&working_set, request, *attempt, &mut guesses));
        slice.yield_if_spent().await;
    }
    guesses.save(&cx.infra).await;
    Ok(answers)
}

fn answer(
    working_set: &WorkingSet<IssueState>,
    request: &QuoteRequest,
    attempt: Attempt,
    guesses: &mut Guesses,
) -> Result<Price> {
    working_set.await_lapses(&request.cart, attempt)?;
    let own = request.own.as_ref().and_then(|own| working_set.redemptions.get(own));
    Ok(working_set.price(&request.cart, own, &request.guesser, guesses)?)
}

impl<P: Borrow<IssueState>> WorkingSet<P> {
    /// Checks each of the cart's codes, and prices the cart with those and the automatic offers.
    /// Whatever `own`, the caller's own redemption, still holds counts as free.
    pub fn price(
        &self,
        cart: &Cart,
        own: Option<&Redemption>,
        guesser: &Guesser,
        guesses: &mut Guesses,
    ) -> Result<Price, Refusal> {
        let own = own.filter(|own| own.held_until.is_some());
        self.shop.require_open(cart.branch)?;
        // A public code goes by its own spelling, so that two ways of typing it count once.
        let mut chosen = BTreeMap::new();
        for code in &cart.codes {
            let found = self.look_up(code, guesser, guesses).and_then(|found| {
                self.allow_now(found, own)?;
                self.allow_for(found, cart, own).map(|()| found)
            });
            let template = found.map_err(|refusal| refusal.about(code))?.template();
            chosen.insert(Some(template.spec.public_code.as_ref().unwrap_or(code)), template);
        }
        if let Some(id) = cart.automatic {
            let offer = self.automatic.pick(id, self.now, &self.shop)?;
            self.allow_automatic(offer, cart, own)?;
            chosen.insert(None, offer);
        }
        let values = Vec::from_iter(chosen.values().map(|it| value_for(cart, &it.spec.value)));
        let mut typed = Vec::new();
        for ((code, template), value) in chosen.into_iter().zip(&values) {
            typed.push(Candidate { value, ..self.candidate(code, template, own) });
        }
        let basket = Basket::new(&cart.lines, cart.first_order, self.shop.currency);
        let mut price = basket.price(&typed, &self.offers_for(cart, own))?;
        if cart.is_at_till {
            till::give_free_item(&mut price);
            // Pricing has not seen the item's value, which comes out of the budget too.
            if typed.iter().filter_map(|it| it.budget_left).any(|left| left < price.discount()) {
                return Err(Code::SoldOut.because(Reason::BudgetUsedUp));
            }
        }
        Ok(price)
    }

    /// Finds a code under the rate limit on guessing, and counts a miss if it is unknown.
    pub fn look_up(
        &self,
        code: &CouponCode,
        guesser: &Guesser,
        guesses: &mut Guesses,
    ) -> Result<Found<'_>, Refusal> {
        let found = self.find(code);
        if !matches!(found, Some(Found::Coupon(..))) {
            guesses.allow(guesser)?;
        }
        found.ok_or_else(|| {
            // An own code counts as a miss too, or its refusal would help someone to guess them.
            let unknown = guesses.miss(guesser, code);
            if self.own_codes.contains(code) { own_code::spent_elsewhere() } else { unknown }
        })
    }

    /// Checks that a code can be spent at this time. These checks depend on neither the shopper nor
    /// the cart.
    pub fn allow_now(&self, found: Found, own: Option<&Redemption>) -> Result<(), Refusal> {
        match found {
            Found::Coupon(coupon, _) => {
                coupon.allow_spending(own.map(|own| own.id), self.now, &self.shop)?
            }
            Found::Public(issuing) => issuing.template.allow_public_use(self.now, &self.shop)?,
        }
        found.template().spec.value.rules.allow_time(self.now, &self.shop)
    }

    /// Checks that a code can be spent at the cart's branch, and by its holder.
    pub fn allow_for(
        &self,
        found: Found,
        cart: &Cart,
        own: Option<&Redemption>,
    ) -> Result<(), Refusal> {
        let rules = &found.template().spec.value.rules;
        rules.allow_branch(cart.branch)?;
        let coupon = match found {
            Found::Public(issuing) => return self.allow_public(issuing, cart, own),
            Found::Coupon(coupon, _) => coupon,
        };
        match &cart.holder {
            _ if !rules.holder_only || coupon.holder.is_none() => Ok(()),
            Some(customer) if self.belongs_to(coupon, customer) => Ok(()),
            Some(_) => Err(Code::WrongHolder.into()),
            None => Err(Code::WrongHolder.because(Reason::NeedsHolder).at("holder")),
        }
    }

    /// Checks the stock and the per-person limit of a public code or an automatic offer, leaving out
    /// a use that `own` already holds.
    pub fn allow_public(
        &self,
        issuing: &IssueState,
        cart: &Cart,
        own: Option<&Redemption>,
    ) -> Result<(), Refusal> {
        let (mut stock, mut counts) = (issuing.holdings.stock, HolderCounts::default());
        let held =
            own.and_then(|own| self.coupons_of(own).find(|c| c.template == issuing.template.id));
        stock.issued = stock.issued.saturating_sub(held.is_some().into());
        if issuing.template.spec.limit().is_some() {
            let customer = cart.holder.as_ref().ok_or_else(|| Reason::NeedsHolder.at("holder"))?;
            let person = issuing.person(customer);
            counts = issuing.holdings.counts_of(person);
            if let Some(holder) = held.and_then(|coupon| coupon.holder.as_ref()) {
                counts.held = counts.held.saturating_sub((issuing.person(holder) == person).into());
            }
            // One mailbox is one person, under however many addresses and accounts.
            let mut by_mailbox = self.mailbox_uses.of(issuing.template.id, customer);
            by_mailbox.retain(|id| {
                let is_given_back =
                    self.coupons.get(id).is_some_and(|it| it.state == Status::Revoked);
                !is_given_back && held.is_none_or(|own| own.id != *id)
            });
            counts.held = counts.held.max(by_mailbox.len() as u32);
        }
        claim::allows(stock, counts, issuing.holdings.per_person).map_err(|code| {
            code.because(match (code, &issuing.template.spec.public_code) {
                (Code::SoldOut, Some(_)) => Reason::CodeUsedUp,
                (Code::SoldOut, None) => Reason::BudgetUsedUp,
                (_, Some(_)) => Reason::CodeLimitReached,
                (_, None) => Reason::OfferLimitReached,
            })
        })
    }
}

/// Returns what a coupon is worth in this cart. At a till, a free item is handed over beside the bill.
fn value_for<'a>(cart: &Cart, value: &'a Value) -> Cow<'a, Value> {
    match cart.is_at_till && value.discount == Discount::FreeItem {
        true => Cow::Owned(Value { discount: Discount::Amount(0), ..value.clone() }),
        false => Cow::Borrowed(value),
    }
}
