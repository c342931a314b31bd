//! Whether a cart may have its codes, and at what price. A hold asks the same before it takes them.

use dibs_domain::{
    cart::Cart,
    claim,
    code::CouponCode,
    discount::Discount,
    id::ShopId,
    pricing::{self, Price},
    redemption::Redemption,
    reference::Reference,
    refusal::{Code, Reason, Refusal},
};

use super::{
    desk::{Desk, Found, Want},
    guesses::{Guesser, Guesses},
};
use crate::{Engine, Result, flows::issuing::Issuing, owners::shops};

#[derive(Clone)]
pub struct Inquiry {
    pub cart: Cart,
    /// The redemption whose hold doesn't count.
    pub own: Option<Reference>,
    pub guesser: Guesser,
}

/// A batch of quotes, which locks nothing.
pub async fn run(
    engine: Engine,
    shop: ShopId,
    inquiries: Vec<Inquiry>,
) -> Result<Vec<Result<Price>>> {
    let shop = shops::get(&engine, shop).await?;
    let mut guesses =
        Guesses::load(&engine, inquiries.iter().map(|one| &one.guesser).collect()).await;
    let wants: Vec<Want> = inquiries
        .iter()
        .map(|one| Want { reference: one.own.as_ref(), cart: Some(&one.cart), may_free: true })
        .collect();
    let desk = Desk::glance(&engine, shop, &wants).await?;
    let answer = |one: &Inquiry| {
        let own = one.own.as_ref().and_then(|own| desk.redemptions.get(own));
        Ok(desk.price(&one.cart, own, &one.guesser, &mut guesses)?)
    };
    let answers = inquiries.iter().map(answer).collect();
    guesses.save(&engine).await;
    Ok(answers)
}

impl Desk {
    pub fn price(
        &self,
        cart: &Cart,
        own: Option<&Redemption>,
        guesser: &Guesser,
        guesses: &mut Guesses,
    ) -> Result<Price, Refusal> {
        let own = own.filter(|own| own.held_until.is_some());
        self.shop.require_open(cart.branch)?;
        let mut values = Vec::new();
        for code in &cart.codes {
            let found = self.look_up(code, guesser, guesses).and_then(|found| {
                self.allow_now(found, own)?;
                self.allow_for(found, cart, own).map(|()| found)
            });
            let mut value =
                found.map_err(|refusal| refusal.about(code))?.template().spec.value.clone();
            if cart.is_at_till && value.discount == Discount::FreeItem {
                value.discount = Discount::Amount(0);
            }
            values.push(value);
        }
        let coupons: Vec<_> = cart.codes.iter().zip(&values).collect();
        pricing::price(&cart.lines, &coupons, self.shop.currency)
    }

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
        found.ok_or_else(|| guesses.miss(guesser, code))
    }

    /// What depends on neither the shopper nor the cart.
    pub fn allow_now(&self, found: Found, own: Option<&Redemption>) -> Result<(), Refusal> {
        match found {
            Found::Coupon(coupon, _) => {
                coupon.allow_spending(own.map(|own| own.id), self.now, &self.shop)?
            }
            Found::Public(issuing) => issuing.template.allow_public_use(self.now, &self.shop)?,
        }
        found.template().spec.value.rules.allow_time(self.now, &self.shop)
    }

    fn allow_for(
        &self,
        found: Found,
        cart: &Cart,
        own: Option<&Redemption>,
    ) -> Result<(), Refusal> {
        let rules = &found.template().spec.value.rules;
        rules.allow_branch(cart.branch)?;
        let owner = match found {
            Found::Public(issuing) => return self.allow_public(issuing, cart, own),
            Found::Coupon(coupon, _) => coupon.holder.as_ref().filter(|_| rules.holder_only),
        };
        match (owner, &cart.holder) {
            (None, _) => Ok(()),
            (Some(owner), Some(holder)) if self.is_same_person(owner, holder) => Ok(()),
            (Some(_), Some(_)) => Err(Code::WrongHolder.into()),
            (Some(_), None) => Err(Code::WrongHolder.because(Reason::NeedsHolder).at("holder")),
        }
    }

    fn allow_public(
        &self,
        issuing: &Issuing,
        cart: &Cart,
        own: Option<&Redemption>,
    ) -> Result<(), Refusal> {
        let person = issuing.person(cart.holder.as_ref().ok_or(Reason::NeedsHolder.at("holder"))?);
        let (mut stock, mut standing) = (issuing.ledger.stock, issuing.ledger.standing(person));
        let held =
            own.and_then(|own| self.coupons_of(own).find(|c| c.template == issuing.template.id));
        if let Some(holder) = held.and_then(|coupon| coupon.holder.as_ref()) {
            stock.issued = stock.issued.saturating_sub(1);
            standing.held = standing.held.saturating_sub((issuing.person(holder) == person).into());
        }
        claim::allows(stock, standing, issuing.ledger.per_person).map_err(|code| {
            code.because(if code == Code::SoldOut {
                Reason::CodeUsedUp
            } else {
                Reason::CodeLimitReached
            })
        })
    }
}
