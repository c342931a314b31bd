//! Finds what a cashier scanned or picked, and what the till must ask about it.

use dibs_domain::{
    cart::Cart,
    code::CouponCode,
    coupon::{Coupon, Status},
    holder::Holder,
    id::{BranchId, TemplateId},
    refusal::{At, Code, Reason, Refusal},
    spec::Audience,
    template::Template,
    text,
    till::RequiredAmounts,
};
use dibs_infra::{Result, boxed};

use super::receipts::{Receipt, receipt};
use crate::{
    checkout::{
        automatic,
        command::Lookup,
        context::CheckoutContext,
        guesses::{Guesser, Guesses},
        working_set::{Found, WorkingSet},
    },
    coupons::templates,
    shops::StaffAuth,
};

/// A code or an automatic offer, as the till found it.
pub struct Scanned {
    /// An automatic offer has none.
    pub code: Option<CouponCode>,
    pub template: Template,
    /// The issued coupon, or `None` for a public code or an automatic offer.
    pub coupon: Option<Coupon>,
    /// The branch where the code was scanned.
    pub branch: Option<BranchId>,
    /// The amounts that the cashier must enter, or why the code cannot be spent here and now.
    pub needs: Result<RequiredAmounts, Refusal>,
    /// The redemption that used the coupon, if it is already used.
    pub receipt: Option<Receipt>,
}

impl Scanned {
    /// Says whether the code can be redeemed without entering an amount or naming the customer.
    pub fn asks_nothing(&self) -> bool {
        self.needs == Ok(RequiredAmounts::Nothing)
            && self.asks_for().is_none()
            && !self.template.spec.value.conditions.first_order_only
    }

    /// Returns the kind of holder that the cashier must ask the customer for, if any. An email
    /// address is accepted in place of any kind but a customer id, and a number in place of a username.
    pub fn asks_for(&self) -> Option<&'static str> {
        let Some(coupon) = &self.coupon else { return self.template.spec.limit().map(|_| "phone") };
        Some(
            match coupon.holder.as_ref().filter(|_| self.template.spec.value.rules.holder_only)? {
                Holder::Account(_) => "username",
                Holder::Email(_) => "email",
                Holder::Phone(_) => "phone",
                Holder::Customer(_) => "customer",
            },
        )
    }
}

/// Returns the branch that the till is at: the caller's own if they have just one, or else the one
/// named in `chosen`. Someone who is limited to several must name one of those.
pub fn branch(auth: &StaffAuth, chosen: &str) -> Result<Option<BranchId>> {
    match auth.branch() {
        Some(own) => Ok(Some(own)),
        None => own_branch(auth, auth.shop().find_branch(Some(chosen))?),
    }
}

fn own_branch(auth: &StaffAuth, branch: Option<BranchId>) -> Result<Option<BranchId>> {
    match branch {
        _ if auth.works_at(branch) => Ok(branch),
        Some(_) => Err(Reason::NotOwnBranch.at("branch").into()),
        None => Err(Reason::Required.at("branch").into()),
    }
}

/// Looks up a typed or scanned code and checks whether it can be spent, without holding it. An
/// unknown code counts against the cashier's rate limit.
#[boxed]
pub async fn scan(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    typed: &str,
    branch: Option<BranchId>,
) -> Result<Scanned> {
    let typed = text::filled(typed).ok_or(Reason::Required);
    let (code, branch) = (
        typed.and_then(CouponCode::offered).at("code")?,
        own_branch(auth, auth.branch().or(branch))?,
    );
    let (cart, guesser) = (Cart { codes: vec![code.clone()], ..Cart::default() }, guesser(auth));
    let mut guesses = Guesses::load(&cx.infra, vec![&guesser]).await;
    let lookup = Lookup { reference: None, cart: Some(&cart), may_free: false };
    let working_set = WorkingSet::read(cx, auth.shared_shop(), &[lookup]).await?;
    let found = working_set.look_up(&code, &guesser, &mut guesses);
    guesses.save(&cx.infra).await;
    let found = found.map_err(|refusal| refusal.at("code"))?;

    let (template, coupon) =
        (found.template(), if let Found::Coupon(coupon, _) = found { Some(coupon) } else { None });
    let allowed =
        working_set.allow_now(found, None).and(template.spec.value.rules.allow_branch(branch));
    let receipt =
        match coupon.filter(|coupon| coupon.state == Status::Used).and_then(|c| c.redemption) {
            Some(id) => Some(receipt(cx, auth, id).await?),
            None => None,
        };
    let needs = allowed.and(RequiredAmounts::of(&template.spec.value));
    Ok(Scanned {
        code: Some(code),
        template: template.clone(),
        coupon: coupon.cloned(),
        branch,
        needs,
        receipt,
    })
}

/// Lists the automatic offers that a cashier can apply now, at this branch or at one to be chosen.
#[boxed]
pub async fn automatic_offers(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    branch: Option<BranchId>,
) -> Result<Vec<Template>> {
    let mut offers = automatic::live(cx, auth.shop().id).await?;
    offers.retain(|offer| {
        let branch = branch.or(offer.spec.value.rules.branches.first().copied());
        needs_of_offer(cx, auth, offer, branch).is_ok()
    });
    Ok(offers)
}

/// Finds the automatic offer that a cashier picked, as [`scan`] finds a code. It may have stopped
/// since, and a press of the button is still repeated with it.
#[boxed]
pub async fn pick(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    id: TemplateId,
    branch: Option<BranchId>,
) -> Result<Scanned> {
    let branch = own_branch(auth, auth.branch().or(branch))?;
    let (template, _) = templates::current(&mut *cx.infra.db.conn().await?, id).await?;
    let is_own = template.shop == auth.shop().id && template.published_at.is_some();
    if !is_own || template.spec.audience != Audience::Automatic {
        return Err(Code::NotFound.into());
    }
    let needs = needs_of_offer(cx, auth, &template, branch);
    Ok(Scanned { code: None, template, coupon: None, branch, needs, receipt: None })
}

fn needs_of_offer(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    offer: &Template,
    branch: Option<BranchId>,
) -> Result<RequiredAmounts, Refusal> {
    let value = &offer.spec.value;
    automatic::allow_at(offer, cx.infra.now(), auth.shop())?;
    value.rules.allow_branch(branch)?;
    RequiredAmounts::of(value)
}

pub(super) fn guesser(auth: &StaffAuth) -> Guesser {
    Guesser::at_till(auth.shop().id, auth.actor())
}
