//! Tells a shop's checkout which of a customer's coupons fit a cart, and which are best together.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use dibs_domain::{
    cart::Cart,
    code::CouponCode,
    coupon::Coupon,
    holder::Holder,
    id::{ShopId, TemplateId},
    pricing::{Basket, Price},
    redemption::Redemption,
    reference::Reference,
    refusal::{Reason, Refusal},
    template::Template,
};
use dibs_infra::{Result, boxed};
use futures_util::future::try_join;

use super::{
    api::CartInput,
    command::{Attempt, Lookup},
    context::CheckoutContext,
    lapses,
    working_set::{Found, WorkingSet},
};
use crate::{
    coupons::{self, issuing::IssueState, templates},
    identity::people::{Folding, People},
    shops::StaffAuth,
};

/// Only this many of a customer's coupons are looked at, those that expire soonest.
const MAX_COUPONS: u32 = 100;

pub struct Suggestions {
    /// The price with the best combination of the customer's coupons and the automatic offers.
    pub best: Price,
    /// The coupons that fit, the largest discount first, and then the others.
    pub coupons: Vec<Suggested>,
}

pub struct Suggested {
    pub code: CouponCode,
    pub name: String,
    /// What the coupon takes off by itself, or why it cannot be used.
    pub discount: Result<i64, Refusal>,
}

/// A customer's unspent coupons, those that expire soonest first, each with its template.
type Wallet = Vec<(Coupon, Arc<Template>)>;

/// Prices a cart with its holder's coupons, without holding any. The cart's own codes are ignored.
#[boxed]
pub async fn suggest(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    input: &CartInput,
) -> Result<Suggestions> {
    let (cart, own) = (input.read(cx, auth).await?.0, input.own()?);
    let cart = Cart { codes: Vec::new(), ..cart };
    let attempt = |attempt| try_once(cx, auth, &cart, own.as_ref(), attempt);
    lapses::retry_after_expiring(cx, auth.shop().id, attempt).await
}

#[boxed]
async fn try_once(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    cart: &Cart,
    own: Option<&Reference>,
    attempt: Attempt,
) -> Result<Suggestions> {
    let holder = cart.holder.as_ref().ok_or_else(|| Reason::Required.at("holder"))?;
    let (shop, lookups) =
        (auth.shop(), [Lookup { reference: own, cart: Some(cart), may_free: true }]);
    shop.require_open(cart.branch)?;
    let (mut working_set, wallet) =
        try_join(WorkingSet::read(cx, auth.shared_shop(), &lookups), wallet(cx, shop.id, holder))
            .await?;
    working_set.await_lapses(cart, attempt)?;

    let mut names = other_names(&wallet, holder);
    if !names.is_empty() {
        names.push(holder.clone());
        let mut conn = cx.infra.db.conn().await?;
        working_set.people = People::read(&mut conn, shop.id, &names, Folding::Exact).await?;
    }
    let own = own.and_then(|own| working_set.redemptions.get(own));
    Ok(rank(&working_set, cart, own.filter(|own| own.held_until.is_some()), &wallet))
}

/// Reads the holder's coupons in one round trip, and in one more the templates that are not cached.
async fn wallet(cx: &CheckoutContext, shop: ShopId, holder: &Holder) -> Result<Wallet> {
    let mut conn = cx.infra.db.conn().await?;
    let found = coupons::unspent_of(&mut conn, shop, holder, MAX_COUPONS).await?;
    drop(conn);
    let ids = Vec::from_iter(found.iter().map(|coupon| coupon.template));
    let by_id: HashMap<TemplateId, Arc<Template>> = templates::with_ids(&cx.coupons, ids).await?;
    let with_template = |it: Coupon| by_id.get(&it.template).map(|template| (it, template.clone()));
    Ok(found.into_iter().filter_map(with_template).collect())
}

/// Returns the holders of those coupons that are for their holder alone, other than `holder`. They
/// may be other names of the same person.
fn other_names(wallet: &[(Coupon, Arc<Template>)], holder: &Holder) -> Vec<Holder> {
    let personal = wallet.iter().filter(|(_, template)| template.spec.value.rules.holder_only);
    personal.filter_map(|(coupon, _)| coupon.holder.clone()).filter(|it| it != holder).collect()
}

/// Checks each coupon as a quote would, and prices those that pass.
fn rank(
    working_set: &WorkingSet<IssueState>,
    cart: &Cart,
    own: Option<&Redemption>,
    wallet: &[(Coupon, Arc<Template>)],
) -> Suggestions {
    let (mut candidates, mut coupons) = (Vec::new(), Vec::new());
    for (coupon, template) in wallet {
        let found = Found::Coupon(coupon, template);
        let allowed = working_set.allow_now(found, own);
        let allowed = allowed.and_then(|()| working_set.allow_for(found, cart, own));
        if allowed.is_ok() {
            candidates.push(working_set.candidate(Some(&coupon.code), template, own));
        }
        let (code, name) = (coupon.code.clone(), template.spec.name.clone());
        coupons.push(Suggested { code, name, discount: allowed.map(|()| 0) });
    }
    let basket = Basket::new(&cart.lines, cart.first_order, working_set.shop.currency);
    let priced = basket.best(&candidates, &working_set.offers_for(cart, own));
    for (coupon, alone) in coupons.iter_mut().filter(|it| it.discount.is_ok()).zip(priced.alone) {
        coupon.discount = alone;
    }
    coupons.sort_by_key(|coupon| Reverse(coupon.discount.as_ref().ok().copied()));
    Suggestions { best: priced.best, coupons }
}
