//! Finds a customer's coupons at the till, by their phone number or address.

use dibs_domain::{
    cart::Cart, code::CouponCode, contact::Contact, coupon::Coupon, holder::Holder, id::BranchId,
    refusal::Code, template::Template,
};
use dibs_infra::{Result, boxed};

use super::{
    command::Lookup,
    context::CheckoutContext,
    working_set::{Found, WorkingSet},
};
use crate::{
    coupons::{self, templates},
    identity::{addresses, contacts},
    shops::{StaffAuth, members},
};

/// Only this many of a customer's unspent coupons are looked at.
const MAX_COUPONS: u32 = 100;
/// A cashier may look up this many customers in the rate counters' window. That is more than a till
/// can serve, and too few to gather a shop's codes by trying numbers.
const MAX_LOOK_UPS: u32 = 300;

pub struct CustomerCoupons {
    pub contact: Contact,
    /// The coupons that can be spent here and now, those that expire soonest first.
    pub usable: Vec<(Coupon, Template)>,
}

/// Lists the shop's coupons for an address or a number, and for the other details of the member who
/// has it: those that were sent to any, and those in the wallets of the accounts that have verified
/// any. Returns `None` if the text is neither, or is one of the shop's public codes.
#[boxed]
pub async fn find(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    typed: &str,
    branch: Option<BranchId>,
) -> Result<Option<CustomerCoupons>> {
    let shop = auth.shop();
    let Ok(contact) = contacts::read(typed, &shop.country) else { return Ok(None) };
    let mut conn = cx.infra.db.conn().await?;
    let code = CouponCode::read(typed);
    if templates::has_public_code(&mut conn, shop.id, &code).await? {
        return Ok(None);
    }
    count_look_up(cx, auth).await?;
    let mut holders = members::known_as(&mut conn, shop.id, &contact.holder()).await?;
    holders.insert(contact.holder());
    let contacts = Vec::from_iter(holders.iter().filter_map(Holder::contact));
    let owners = addresses::current_owners(&mut conn, &Vec::from_iter(&contacts)).await?;
    let accounts = Vec::from_iter(owners.into_values());
    let codes =
        coupons::unspent_codes(&mut conn, shop.id, &holders, &accounts, MAX_COUPONS).await?;
    drop(conn);

    let cart = Cart { codes, ..Cart::default() };
    let lookup = Lookup { reference: None, cart: Some(&cart), may_free: false };
    let working_set = WorkingSet::read(cx, auth.shared_shop(), &[lookup]).await?;
    let usable = cart.codes.iter().filter_map(|code| {
        let found = working_set.find(code)?;
        let Found::Coupon(coupon, template) = found else { return None };
        let rules = &template.spec.value.rules;
        working_set.allow_now(found, None).and(rules.allow_branch(branch)).ok()?;
        Some((coupon.clone(), template.clone()))
    });
    Ok(Some(CustomerCoupons { contact, usable: usable.collect() }))
}

async fn count_look_up(cx: &CheckoutContext, auth: &StaffAuth) -> Result<()> {
    let subject = format!("customers at the till of {} by {:?}", auth.shop().id, auth.actor());
    let counts = cx.infra.rate_counters.counts(&[&subject]).await;
    if counts.iter().any(|count| *count >= MAX_LOOK_UPS) {
        return Err(Code::RateLimited.into());
    }
    cx.infra.rate_counters.add(&subject).await;
    Ok(())
}
