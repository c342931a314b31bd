//! One coupon at a counter: look at it, work out the charge, redeem it, and perhaps undo that.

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
    template::Template,
    text,
    till::{Amounts, Needs},
};

use super::{
    Guesser, Inquiry, Verb,
    desk::{Desk, Found, Want},
    guesses::Guesses,
};
use crate::{
    Engine, Result, StaffAuth,
    flows::holders,
    owners::{accounts, redemptions, templates},
};

/// A code as the till found it.
pub struct Scanned {
    pub code: CouponCode,
    pub template: Template,
    /// `None` for a public code.
    pub coupon: Option<Coupon>,
    pub branch: Option<BranchId>,
    /// What to ask for, or why it cannot be spent here and now.
    pub needs: Result<Needs, Refusal>,
    /// Where it went, if it is used.
    pub receipt: Option<Receipt>,
}

pub struct Receipt {
    pub redemption: Redemption,
    pub template: Option<Template>,
    /// `None` if the shop's own checkout redeemed it.
    pub cashier: Option<String>,
}

/// What the cashier typed for a scanned code.
pub struct Sale<'a> {
    pub scanned: &'a Scanned,
    pub amounts: &'a Amounts,
    pub customer: &'a str,
}

impl Scanned {
    pub fn asks_nothing(&self) -> bool {
        self.needs == Ok(Needs::Nothing) && self.asks_for().is_none()
    }

    /// The kind of holder to ask the customer for, if any. An email address will do for most.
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

/// A cashier who belongs to a branch is always there; anyone else says where they are.
pub fn branch(auth: &StaffAuth, chosen: &str) -> Result<Option<BranchId>> {
    auth.branch().map_or_else(|| Ok(auth.shop().find_branch(Some(chosen))?), |own| Ok(Some(own)))
}

pub async fn scan(
    engine: &Engine,
    auth: &StaffAuth,
    typed: &str,
    branch: Option<BranchId>,
) -> Result<Scanned> {
    let typed = text::filled(typed).ok_or(Reason::Required);
    let (code, branch) =
        (typed.and_then(CouponCode::offered).at("code")?, auth.branch().or(branch));
    let (cart, guesser) = (Cart { codes: vec![code.clone()], ..Cart::default() }, guesser(auth));
    let mut guesses = Guesses::load(engine, vec![&guesser]).await;
    let want = Want { reference: None, cart: Some(&cart), may_free: false };
    let desk = Desk::glance(engine, auth.shop.clone(), &[want]).await?;
    let found = desk.look_up(&code, &guesser, &mut guesses);
    guesses.save(engine).await;
    let found = found.map_err(|refusal| refusal.at("code"))?;

    let (template, coupon) =
        (found.template(), if let Found::Coupon(coupon, _) = found { Some(coupon) } else { None });
    let allowed = desk.allow_now(found, None).and(template.spec.value.rules.allow_branch(branch));
    let receipt =
        match coupon.filter(|coupon| coupon.state == Status::Used).and_then(|c| c.redemption) {
            Some(id) => Some(receipt(engine, auth, id).await?),
            None => None,
        };
    let needs = allowed.and(Needs::of(&template.spec.value));
    Ok(Scanned {
        code,
        template: template.clone(),
        coupon: coupon.cloned(),
        branch,
        needs,
        receipt,
    })
}

pub async fn charge(engine: &Engine, auth: &StaffAuth, sale: &Sale<'_>) -> Result<Price> {
    let inquiry =
        Inquiry { cart: sale.cart(engine, auth).await?, own: None, guesser: guesser(auth) };
    super::inquire(engine, auth.shop().id, inquiry).await
}

/// The same `once` again gives the first success, though the coupon is used by then.
pub async fn redeem(
    engine: &Engine,
    auth: &StaffAuth,
    sale: &Sale<'_>,
    once: &str,
) -> Result<RedemptionId> {
    let reference = format!("till:{}", Reference::parse(once, "once")?.as_str());
    let verb = Verb::Redeem { cart: sale.cart(engine, auth).await?, guesser: guesser(auth) };
    Ok(super::command(engine, auth, &reference, verb, None).await?.redemption.id)
}

pub async fn receipt(engine: &Engine, auth: &StaffAuth, id: RedemptionId) -> Result<Receipt> {
    let mut conn = engine.db.conn().await?;
    let redemption = redemptions::get(&mut conn, auth.shop().id, id).await?;
    let names = accounts::usernames(&mut conn, redemption.account.as_slice()).await?;
    let template = match redemption.uses.first() {
        Some(used) => Some(templates::current(&mut conn, used.template).await?.0),
        None => None,
    };
    Ok(Receipt {
        redemption: redemption.at(engine.now()),
        template,
        cashier: names.into_values().next(),
    })
}

pub async fn undo(engine: &Engine, auth: &StaffAuth, id: RedemptionId) -> Result<()> {
    let it = redemptions::get(&mut *engine.db.conn().await?, auth.shop().id, id).await?;
    let verb = Verb::Undo { branch: auth.branch() };
    super::command(engine, auth, it.reference.as_str(), verb, None).await.map(drop)
}

fn guesser(auth: &StaffAuth) -> Guesser {
    Guesser::at_till(auth.shop().id, auth.actor())
}

impl Sale<'_> {
    async fn cart(&self, engine: &Engine, auth: &StaffAuth) -> Result<Cart> {
        let Scanned { code, template, branch, .. } = self.scanned;
        let lines = self.amounts.lines(&template.spec.value, auth.shop().currency)?;
        let mut holder = None;
        if let Some(kind) = self.scanned.asks_for() {
            let typed = text::filled(self.customer).ok_or(Reason::Required).at("holder")?;
            let kind = if kind != "customer" && typed.contains('@') { "email" } else { kind };
            holder = Some(holders::read(engine, auth.shop(), &format!("{kind}:{typed}")).await?);
        }
        Ok(Cart { codes: vec![code.clone()], holder, branch: *branch, lines, is_at_till: true })
    }
}
