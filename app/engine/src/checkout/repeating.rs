//! Answers a live hold whose cart is sent again. The shop may already be charging its total, so a
//! change in the automatic offers must move that neither up nor down.

use dibs_domain::{
    cart::Cart, coupon::Coupon, pricing::Price, redemption::Redemption, template::Template,
};
use jiff::Timestamp;

use super::batch::Batch;

impl Batch {
    /// Keeps the hold `old` at its price, and returns true, unless it can simply be made anew. `new`
    /// is what its cart would get now, if that is not refused. A hold that is kept is renewed to
    /// `held_until` only if the cart would still get as much off.
    pub fn keep_price(
        &mut self,
        old: &Redemption,
        cart: &Cart,
        new: Option<&Price>,
        held_until: Option<Timestamp>,
    ) -> bool {
        if self.first_order_has_changed(old, cart, new) {
            return false;
        }
        match new.filter(|new| new.discount() >= old.price.discount()) {
            Some(new) if new.automatic == old.price.automatic => return false,
            Some(_) => self.renew(old, held_until),
            None => {}
        }
        true
    }

    /// True if the discounts show that the cart's `first_order` is not what it was. A redemption
    /// does not store that field.
    fn first_order_has_changed(&self, old: &Redemption, cart: &Cart, new: Option<&Price>) -> bool {
        let is_for_first = |it: &Template| it.spec.value.conditions.first_order_only;
        if old.uses.iter().any(|used| is_for_first(&self.working_set.templates[&used.template])) {
            return !cart.first_order;
        }
        let given = new.map_or(&[][..], |new| new.automatic.as_slice());
        let mut offers = self.working_set.automatic.running();
        offers.any(|offer| is_for_first(offer) && given.iter().any(|it| it.template == offer.id))
    }

    fn renew(&mut self, old: &Redemption, held_until: Option<Timestamp>) {
        let coupons: Vec<Coupon> = self.working_set.coupons_of(old).cloned().collect();
        for coupon in coupons {
            self.update_coupon(Coupon { held_until, ..coupon });
        }
        self.update_redemption(Redemption { held_until, ..old.clone() });
    }
}
