//! Finds or makes the coupons that a priced cart will hold.

use anyhow::Context;
use dibs_domain::{
    cart::Cart,
    code::CouponCode,
    coupon::Coupon,
    id::{CouponId, TemplateId},
};
use dibs_infra::Result;

use super::{
    batch::Batch,
    working_set::{Found, WorkingSet},
};
use crate::coupons::Source;

impl Batch {
    /// Returns the coupon to hold for a code: the one that has that code, or a use of a public code.
    pub fn coupon_for(
        &mut self,
        code: &CouponCode,
        cart: &Cart,
        kept: &[Coupon],
    ) -> Result<Coupon> {
        let template = match self.working_set.find(code).context("a priced code has vanished")? {
            Found::Coupon(coupon, _) => return Ok(coupon.clone()),
            Found::Public(issuing) => issuing.template.id,
        };
        self.public_use(template, Source::PublicCode, cart, kept)
    }

    /// Returns the use of a public code or an automatic offer that the order already had in `kept`,
    /// or else a newly issued one.
    pub fn public_use(
        &mut self,
        template: TemplateId,
        source: Source,
        cart: &Cart,
        kept: &[Coupon],
    ) -> Result<Coupon> {
        if let Some(coupon) = kept.iter().find(|coupon| coupon.template == template) {
            return Ok(coupon.clone());
        }
        let id = CouponId(self.next_id()?);
        let WorkingSet { issuing, templates, mailbox_uses, .. } = &mut self.working_set;
        let issuing = issuing.get_mut(&template).context("a priced offer was not read")?;
        let issued = issuing.issue(id, cart.holder.as_ref(), source);
        // A later command in the batch may change this order, and then looks its templates up.
        templates.entry(template).or_insert_with(|| issuing.template.clone());
        if let Some(holder) = &cart.holder {
            mailbox_uses.add(template, holder, id);
        }
        Ok(issued.ok().context("a priced offer was refused")?)
    }

    pub fn next_id(&mut self) -> Result<u64> {
        Ok(self.ids.next().context("the batch took too few ids")?)
    }
}
