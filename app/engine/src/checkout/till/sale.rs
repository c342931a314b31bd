//! Prices and redeems what a cashier scanned or picked, with the amounts that they typed.

use dibs_domain::{
    cart::Cart,
    holder::Holder,
    id::RedemptionId,
    pricing::Price,
    reference::Reference,
    refusal::{At, Reason},
    text,
    till::Amounts,
};
use dibs_infra::{Result, boxed};

use super::scanning::{Scanned, guesser};
use crate::{
    checkout::{
        command::{QuoteRequest, Verb},
        context::CheckoutContext,
        submit,
    },
    identity::{contacts, holders},
    shops::StaffAuth,
};

/// What the cashier typed for a scanned code.
pub struct Sale<'a> {
    pub scanned: &'a Scanned,
    pub amounts: &'a Amounts,
    pub customer: &'a str,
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

impl Sale<'_> {
    /// Builds a cart from the amounts and the customer that the cashier typed.
    async fn cart(&self, cx: &CheckoutContext, auth: &StaffAuth) -> Result<Cart> {
        let Scanned { code, template, branch, .. } = self.scanned;
        let lines = self.amounts.lines(&template.spec, auth.shop().currency)?;
        let mut holder = None;
        if let Some(kind) = self.scanned.asks_for() {
            holder = Some(self.holder(cx, auth, kind).await?);
        }
        Ok(Cart {
            codes: Vec::from_iter(code.clone()),
            automatic: code.is_none().then_some(template.id),
            first_order: self.amounts.is_first_order(),
            holder,
            branch: *branch,
            lines,
            is_at_till: true,
        })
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
