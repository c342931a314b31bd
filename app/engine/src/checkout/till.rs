//! Serves the till, which takes one coupon at a time: it scans the code, works out the charge,
//! redeems the coupon, and may undo that.

use dibs_domain::{
    cart::Cart,
    code::CouponCode,
    coupon::{Coupon, Status},
    holder::Holder,
    id::{BranchId, RedemptionId},
    pricing::Price,
    redemption::Redemption,
    reference::Reference,
    refusal::{At, Reason, Refusal},
    staff::Permission,
    template::Template,
    text,
    till::{Amounts, RequiredAmounts},
};
use dibs_infra::{Result, boxed};

use super::{
    command::{Lookup, QuoteRequest, Verb},
    context::CheckoutContext,
    guesses::{Guesser, Guesses},
    store, submit,
    working_set::{Found, WorkingSet},
};
use crate::{
    coupons::templates,
    identity::{accounts, contacts, holders},
    shops::StaffAuth,
};

/// A code as the till found it.
pub struct Scanned {
    pub code: CouponCode,
    pub template: Template,
    /// The issued coupon, or `None` for a public code.
    pub coupon: Option<Coupon>,
    /// The branch where the code was scanned.
    pub branch: Option<BranchId>,
    /// The amounts that the cashier must enter, or why the code cannot be spent here and now.
    pub needs: Result<RequiredAmounts, Refusal>,
    /// The redemption that used the coupon, if it is already used.
    pub receipt: Option<Receipt>,
}

/// A redemption as the till shows it.
pub struct Receipt {
    pub redemption: Redemption,
    /// The template of the redemption's first coupon, if it has any.
    pub template: Option<Template>,
    /// The cashier's username, or `None` if the shop's own checkout redeemed it.
    pub cashier: Option<String>,
}

/// What the cashier typed for a scanned code.
pub struct Sale<'a> {
    pub scanned: &'a Scanned,
    pub amounts: &'a Amounts,
    pub customer: &'a str,
}

impl Scanned {
    /// Says whether the code can be redeemed without entering an amount or naming the customer.
    pub fn asks_nothing(&self) -> bool {
        self.needs == Ok(RequiredAmounts::Nothing) && self.asks_for().is_none()
    }

    /// Returns the kind of holder that the cashier must ask the customer for, if any. An email
    /// address is accepted in place of any kind but a customer id, and a number in place of a username.
    pub fn asks_for(&self) -> Option<&'static str> {
        let Some(coupon) = &self.coupon else { return Some("phone") };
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
        code,
        template: template.clone(),
        coupon: coupon.cloned(),
        branch,
        needs,
        receipt,
    })
}

/// Works out what the customer would pay, without redeeming the coupon.
#[boxed]
pub async fn charge(cx: &CheckoutContext, auth: &StaffAuth, sale: &Sale<'_>) -> Result<Price> {
    let request =
        QuoteRequest { cart: sale.cart(cx, auth).await?, own: None, guesser: guesser(auth) };
    submit::quote(cx, auth.shop().id, request).await
}

/// Redeems the scanned code. A repeat with the same `idempotency_key` returns the first redemption,
/// though the coupon is used by then.
#[boxed]
pub async fn redeem(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    sale: &Sale<'_>,
    idempotency_key: &str,
) -> Result<RedemptionId> {
    let reference = format!("till:{}", Reference::parse(idempotency_key, "once")?.as_str());
    let verb = Verb::Redeem { cart: sale.cart(cx, auth).await?, guesser: guesser(auth) };
    Ok(submit::command(cx, auth, &reference, verb, None).await?.redemption.id)
}

#[boxed]
pub async fn receipt(cx: &CheckoutContext, auth: &StaffAuth, id: RedemptionId) -> Result<Receipt> {
    let mut conn = cx.infra.db.conn().await?;
    let redemption = store::get(&mut conn, auth.shop().id, id).await?;
    let names = accounts::usernames(&mut conn, redemption.account.as_slice()).await?;
    let template = match redemption.uses.first() {
        Some(used) => Some(templates::current(&mut conn, used.template).await?.0),
        None => None,
    };
    Ok(Receipt {
        redemption: redemption.at(cx.infra.now()),
        template,
        cashier: names.into_values().next(),
    })
}

/// Undoes a recent redemption at the till, and restores its coupon. Staff who are limited to
/// branches can undo only those branches'.
#[boxed]
pub async fn undo(cx: &CheckoutContext, auth: &StaffAuth, id: RedemptionId) -> Result<()> {
    let redemption = store::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await?;
    auth.require_at(Permission::Till, redemption.branch)?;
    submit::command(cx, auth, redemption.reference.as_str(), Verb::Undo, None).await.map(drop)
}

fn guesser(auth: &StaffAuth) -> Guesser {
    Guesser::at_till(auth.shop().id, auth.actor())
}

impl Sale<'_> {
    /// Builds a cart from the amounts and the customer that the cashier typed.
    async fn cart(&self, cx: &CheckoutContext, auth: &StaffAuth) -> Result<Cart> {
        let Scanned { code, template, branch, .. } = self.scanned;
        let lines = self.amounts.lines(&template.spec, auth.shop().currency)?;
        let mut holder = None;
        if let Some(kind) = self.scanned.asks_for() {
            holder = Some(self.holder(cx, auth, kind).await?);
        }
        Ok(Cart { codes: vec![code.clone()], holder, branch: *branch, lines, is_at_till: true })
    }

    /// Reads the customer that the cashier typed, when asked for this `kind` of holder.
    async fn holder(&self, cx: &CheckoutContext, auth: &StaffAuth, kind: &str) -> Result<Holder> {
        let typed = text::filled(self.customer).ok_or(Reason::Required).at("holder")?;
        let kind = if kind != "customer" && typed.contains('@') { "email" } else { kind };
        let named = holders::read(&cx.infra, auth.shop(), &format!("{kind}:{typed}")).await;
        // An account may have nothing but a number, and a username may be all digits.
        let own = self.scanned.coupon.as_ref().and_then(|coupon| coupon.holder.as_ref());
        if kind == "username"
            && named.as_ref().ok() != own
            && let Ok(number) = contacts::read(typed, &auth.shop().country)
        {
            return Ok(number.holder());
        }
        named
    }
}
