//! Decides holds, and the confirmation, release or expiry that ends each. A command changes nothing
//! until it can no longer be refused.

use dibs_domain::{
    cart::Cart,
    coupon::{self, Coupon},
    id::{CouponId, RedemptionId},
    redemption::{DEFAULT_HOLD_SECONDS, Redemption, Status, Use},
    reference::Reference,
    refusal::{Code, Reason},
};
use dibs_infra::Result;
use jiff::SignedDuration;

use super::{batch::Batch, command::Command, guesses::Guesser};
use crate::coupons::Source;

impl Batch {
    /// Prices the cart and holds its coupons for `seconds`. An earlier, unconfirmed hold under the
    /// same reference is replaced, and the coupons that are no longer in the cart are freed.
    pub fn hold(
        &mut self,
        command: &Command,
        cart: &Cart,
        guesser: &Guesser,
        seconds: u32,
    ) -> Result<()> {
        let (now, old) =
            (self.working_set.now, self.working_set.redemptions.get(&command.reference).cloned());
        let is_repeat = old.as_ref().is_some_and(|old| old.matches_request(cart));
        let status = old.as_ref().map(|old| old.status(now));
        match status {
            Some(Status::Confirmed | Status::Undone) if is_repeat => return Ok(()),
            Some(Status::Confirmed | Status::Undone) => {
                return Err(Code::Conflict.because(Reason::AlreadyConfirmed).into());
            }
            _ => self.working_set.await_lapses(cart, command.attempt)?,
        }
        let price = self.working_set.price(cart, old.as_ref(), guesser, &mut self.guesses);
        let held_until = Some(now + SignedDuration::from_secs(seconds.into()));
        if let Some(old) = old.as_ref().filter(|_| is_repeat && status == Some(Status::Held))
            && self.keep_price(old, cart, price.as_ref().ok(), held_until)
        {
            return Ok(());
        }
        let price = price?;

        let own: Vec<Coupon> =
            old.iter().flat_map(|old| self.working_set.coupons_of(old)).cloned().collect();
        let is_kept = |coupon: &Coupon| {
            let code = self.working_set.templates[&coupon.template].spec.public_code.as_ref();
            coupon.holder == cart.holder
                && (price.codes.iter().any(|priced| Some(&priced.code) == code)
                    || price.automatic.iter().any(|priced| priced.template == coupon.template))
        };
        let (kept, dropped): (Vec<Coupon>, Vec<Coupon>) = own.into_iter().partition(is_kept);
        dropped.iter().for_each(|coupon| self.free(coupon.id));
        let id = match &old {
            Some(old) => old.id,
            None => RedemptionId(self.next_id()?),
        };
        let (mut coupons, mut uses) = (Vec::new(), Vec::new());
        for priced in &price.codes {
            coupons.push(self.coupon_for(&priced.code, cart, &kept)?);
        }
        for priced in &price.automatic {
            coupons.push(self.public_use(priced.template, Source::Automatic, cart, &kept)?);
        }
        for coupon in coupons {
            uses.push(Use { coupon: coupon.id, template: coupon.template, is_restored: false });
            self.update_coupon(Coupon {
                state: coupon::Status::Held,
                redemption: Some(id),
                held_until,
                ..coupon
            });
        }
        // If a public code has since moved to a new template, its use of the old one is freed.
        let left = kept.iter().filter(|coupon| !uses.iter().any(|used| used.coupon == coupon.id));
        left.for_each(|coupon| self.free(coupon.id));
        self.update_redemption(Redemption {
            id,
            reference: command.reference.clone(),
            state: Status::Held,
            holder: cart.holder.clone(),
            branch: cart.branch,
            account: command.actor.account(),
            is_at_till: cart.is_at_till,
            price,
            uses,
            created_at: old.map_or(now, |old| old.created_at),
            held_until,
            confirmed_at: None,
        });
        Ok(())
    }

    /// Holds and confirms in one step, for the till. A repeat succeeds and changes nothing.
    pub fn redeem(&mut self, command: &Command, cart: &Cart, guesser: &Guesser) -> Result<()> {
        match self.working_set.redemptions.get(&command.reference) {
            Some(first) if first.is_at_till && first.matches_request(cart) => Ok(()),
            Some(_) => Err(Code::Conflict.because(Reason::RefReused).into()),
            None => {
                self.hold(command, cart, guesser, DEFAULT_HOLD_SECONDS)?;
                self.confirm(&command.reference, None)
            }
        }
    }

    /// Marks a hold's coupons used. It refuses if the hold has ended, or if `total` differs from
    /// the hold's. A repeat succeeds and changes nothing.
    pub fn confirm(&mut self, reference: &Reference, total: Option<i64>) -> Result<()> {
        let redemption = self.redemption(reference)?;
        let coupons: Vec<Coupon> = self.working_set.coupons_of(&redemption).cloned().collect();
        match redemption.status(self.working_set.now) {
            Status::Released | Status::Expired | Status::Undone => {
                return Err(Code::HoldExpired.into());
            }
            _ if total.is_some_and(|total| total != redemption.price.total()) => {
                let reason = Reason::TotalDiffers { total: redemption.price.total() };
                return Err(Code::Conflict.because(reason).at("total").into());
            }
            Status::Confirmed => return Ok(()),
            // This happens only if MySQL's clock has stepped back to before the hold's expiry.
            Status::Held if coupons.len() != redemption.uses.len() => {
                return Err(Code::HoldExpired.into());
            }
            Status::Held => {}
        }
        for coupon in coupons {
            self.update_coupon(Coupon { state: coupon::Status::Used, held_until: None, ..coupon });
        }
        self.confirmed.push(reference.clone());
        let confirmed_at = Some(self.working_set.now);
        self.update_redemption(Redemption {
            state: Status::Confirmed,
            held_until: None,
            confirmed_at,
            ..redemption
        });
        Ok(())
    }

    /// Ends a hold and frees its coupons. A confirmed redemption is refused.
    pub fn release(&mut self, reference: &Reference) -> Result<()> {
        let redemption = self.redemption(reference)?;
        match redemption.status(self.working_set.now) {
            Status::Confirmed => Err(Code::Conflict.because(Reason::AlreadyConfirmed).into()),
            Status::Held => self.end_hold(redemption, Status::Released),
            _ => self.lapse(reference),
        }
    }

    /// Stores a hold as expired if its time is up, and otherwise does nothing.
    pub fn lapse(&mut self, reference: &Reference) -> Result<()> {
        let redemption = self.redemption(reference)?;
        if redemption.status(self.working_set.now) == redemption.state {
            Ok(())
        } else {
            self.end_hold(redemption, Status::Expired)
        }
    }

    /// Frees the coupons that a hold still has, and gives it its final `state`.
    fn end_hold(&mut self, redemption: Redemption, state: Status) -> Result<()> {
        let ids: Vec<CouponId> =
            self.working_set.coupons_of(&redemption).map(|coupon| coupon.id).collect();
        ids.into_iter().for_each(|id| self.free(id));
        self.update_redemption(Redemption { state, held_until: None, ..redemption });
        Ok(())
    }

    /// Takes a coupon in the working set away from its redemption. A use of a public code or an
    /// automatic offer also goes back to its stock.
    pub fn free(&mut self, id: CouponId) {
        let coupon = self.working_set.coupons[&id].clone();
        if coupon.is_public_use() {
            let issuing = self.working_set.issuing.get_mut(&coupon.template);
            issuing.expect("a use that can be freed had its counts read").take_back(&coupon);
        }
        self.update_coupon(Coupon {
            state: coupon.state_after_release(),
            redemption: None,
            held_until: None,
            ..coupon
        });
    }

    /// Puts a changed coupon in the working set, and marks it to be written.
    pub fn update_coupon(&mut self, coupon: Coupon) {
        self.changed_coupons.insert(coupon.id);
        self.working_set.coupons.insert(coupon.id, coupon);
    }
}
