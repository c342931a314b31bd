//! Finds a customer's coupons at the till, by their phone number, address or customer id.

use std::collections::HashSet;

use dibs_domain::{
    cart::Cart, code::CouponCode, coupon::Coupon, holder::Holder, id::BranchId, reference,
    refusal::Code, template::Template, text,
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
/// can serve, and too few to gather a shop's codes by trying phone numbers.
const MAX_LOOK_UPS: u32 = 300;

pub struct CustomerCoupons {
    /// What the cashier typed, as a member's customer id, as an address or a number, or as both.
    pub names: Vec<Holder>,
    /// The coupons that can be spent here and now, those that expire soonest first.
    pub usable: Vec<(Coupon, Template)>,
}

/// Lists the shop's coupons for an address, a number or a member's customer id, and for that member's
/// other details: those that were sent to any, and those in the wallets of the accounts that have
/// verified any. Returns `None` if the text is none of these, or is one of the shop's public codes.
#[boxed]
pub async fn find(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    typed: &str,
    branch: Option<BranchId>,
) -> Result<Option<CustomerCoupons>> {
    let (shop, code) = (auth.shop(), CouponCode::read(typed));
    let contact = contacts::read(typed, &shop.country).ok().map(Holder::from);
    // A scanned coupon, which is most of what a till gets, costs no read here.
    if contact.is_none() && code.is_random() {
        return Ok(None);
    }
    let mut conn = cx.infra.db.conn().await?;
    let (mut names, mut holders) = (Vec::new(), HashSet::new());
    if let Ok(id) = text::line(typed, reference::MAX_CHARS).map(Holder::Customer) {
        holders = members::known_as(&mut conn, shop.id, &id).await?;
        names.extend((!holders.is_empty()).then_some(id));
    }
    // An id may read as a number too. If its member has another number, that one is someone else's.
    let has_number = holders.iter().any(|it| matches!(it, Holder::Phone(_)));
    if let Some(contact) = contact.filter(|it| !has_number || holders.contains(it)) {
        holders.extend(members::known_as(&mut conn, shop.id, &contact).await?);
        holders.insert(contact.clone());
        names.push(contact);
    }
    if names.is_empty() || templates::has_public_code(&mut conn, shop.id, &code).await? {
        return Ok(None);
    }
    count_look_up(cx, auth).await?;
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
    Ok(Some(CustomerCoupons { names, usable: usable.collect() }))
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
