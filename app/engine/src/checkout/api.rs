//! The entry points for a shop's own checkout: quotes, holds, confirmations and refunds.

use dibs_domain::{
    cart::{self, Cart, LineInput},
    pricing::Price,
    redemption::{DEFAULT_HOLD_SECONDS, MAX_HOLD_SECONDS, Redemption, Refund, ReturnedLine},
    reference::Reference,
    refusal::{At, Code},
    staff::Permission,
    text,
};
use dibs_infra::{Result, boxed, idempotency::Put};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    command::{QuoteRequest, Verb},
    context::CheckoutContext,
    guesses::Guesser,
    store, submit,
};
use crate::{identity::holders, shops::StaffAuth};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Cart)]
pub struct CartInput {
    /// May be empty, for the automatic offers alone. Suggestions ignore it.
    codes: Option<Vec<String>>,
    /// Needed for suggestions, for a public code or an automatic offer with a limit per person, and
    /// for a coupon that only its holder may use.
    holder: Option<String>,
    /// A branch's id or name.
    branch: Option<String>,
    lines: Vec<LineInput>,
    /// True if this is the customer's first order, which only the shop can know.
    first_order: Option<bool>,
    /// Whose wrong codes are counted together, such as the shopper's address or session. By
    /// default, the holder's.
    client: Option<String>,
    /// For a quote or suggestions: the redemption whose own hold doesn't count.
    #[serde(rename = "ref")]
    reference: Option<String>,
    /// For a hold: 1 to 604,800, by default 900.
    hold_seconds: Option<i64>,
}

impl CartInput {
    /// Checks the caller's permission and validates the input. Returns the cart, and whom its wrong
    /// codes count against.
    pub(super) async fn read(
        &self,
        cx: &CheckoutContext,
        auth: &StaffAuth,
    ) -> Result<(Cart, Guesser)> {
        auth.require(Permission::Checkout)?;
        let shop = auth.shop();
        let cart = Cart {
            codes: cart::codes(self.codes.as_deref().unwrap_or_default())?,
            lines: cart::lines(&self.lines)?,
            branch: shop.find_any_branch(self.branch.as_deref())?,
            holder: holders::maybe(&cx.infra, shop, self.holder.as_deref()).await?,
            first_order: self.first_order.unwrap_or(false),
            ..Cart::default()
        };
        let client = self.client.as_deref().and_then(text::filled);
        let client = client.map(|client| Reference::parse(client, "client")).transpose()?;
        let guesser = Guesser::online(shop.id, client, cart.holder.as_ref());
        Ok((cart, guesser))
    }

    /// Returns the reference of the caller's own redemption, if it named one.
    pub(super) fn own(&self) -> Result<Option<Reference>> {
        Ok(self.reference.as_deref().map(|sent| Reference::parse(sent, "ref")).transpose()?)
    }
}

/// Prices a cart with its codes and the shop's automatic offers, without holding any coupon.
#[boxed]
pub async fn quote(cx: &CheckoutContext, auth: &StaffAuth, input: &CartInput) -> Result<Price> {
    let (cart, guesser) = input.read(cx, auth).await?;
    let own = input.own()?;
    submit::quote(cx, auth.shop().id, QuoteRequest { cart, own, guesser }).await
}

/// Holds all the cart's coupons or none, under the order's `reference`. Holding again before the
/// confirmation replaces the cart and renews the hold.
#[boxed]
pub async fn hold(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    reference: &str,
    input: &CartInput,
) -> Result<Put<Redemption>> {
    let (cart, guesser) = input.read(cx, auth).await?;
    let seconds = input.hold_seconds.map(|n| text::within(n, 1..=MAX_HOLD_SECONDS));
    let seconds = seconds.transpose().at("hold_seconds")?.unwrap_or(DEFAULT_HOLD_SECONDS);
    let outcome =
        submit::command(cx, auth, reference, Verb::Hold { cart, guesser, seconds }, None).await?;
    Ok(Put { value: outcome.redemption, is_new: outcome.is_new })
}

/// Confirms a hold, which uses up its coupons. If `total` is given, it must equal the hold's.
#[boxed]
pub async fn confirm(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    reference: &str,
    total: Option<i64>,
    key: Option<&str>,
) -> Result<Redemption> {
    auth.require(Permission::Checkout)?;
    Ok(submit::command(cx, auth, reference, Verb::Confirm { total }, key).await?.redemption)
}

/// Ends a hold without using its coupons, which become free again. A manager of some branches may
/// end only a hold at one of those.
#[boxed]
pub async fn release(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    reference: &str,
    key: Option<&str>,
) -> Result<Redemption> {
    auth.require_role(Permission::Checkout)?;
    if auth.branches().is_some() {
        get(cx, auth, reference).await?;
    }
    Ok(submit::command(cx, auth, reference, Verb::Release, key).await?.redemption)
}

/// Refunds lines of a confirmed redemption. The pair holds the redemption's reference and the
/// refund's own.
#[boxed]
pub async fn refund(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    (redemption_ref, reference): (&str, &str),
    lines: Vec<ReturnedLine>,
) -> Result<Put<Refund>> {
    auth.require(Permission::Checkout)?;
    text::at_least_one(&lines).at("lines")?;
    let verb = Verb::Refund { reference: Reference::parse(reference, "ref")?, lines };
    let outcome = submit::command(cx, auth, redemption_ref, verb, None).await?;
    Ok(Put { value: outcome.refund.ok_or(Code::Busy)?, is_new: outcome.is_new })
}

/// Returns a redemption by its reference. A hold whose time is up shows as expired. To a manager
/// of some branches, one that belongs elsewhere is `not_found`.
#[boxed]
pub async fn get(cx: &CheckoutContext, auth: &StaffAuth, reference: &str) -> Result<Redemption> {
    auth.require_role(Permission::Checkout)?;
    let (reference, now) = (Reference::parse(reference, "ref")?, cx.infra.db.now().await?);
    let mut conn = cx.infra.db.conn().await?;
    let found = store::by_refs(&mut conn, auth.shop().id, &[&reference]).await?.pop();
    Ok(found.filter(|it| auth.works_at(it.branch)).ok_or(Code::NotFound)?.at(now))
}
