//! Puts commands and quotes in their queues.

use dibs_domain::{id::ShopId, pricing::Price, reference::Reference};
use dibs_infra::Result;

use super::{
    command::{Command, Outcome, QuoteRequest, Verb},
    context::CheckoutContext,
    lapses, quoting,
};
use crate::shops::StaffAuth;

/// Queues a quote and waits for its price. A refusal that expired holds may have caused is retried
/// once.
pub async fn quote(cx: &CheckoutContext, shop: ShopId, request: QuoteRequest) -> Result<Price> {
    let attempt = || cx.queues.quotes.submit(cx.for_batches(), shop, request.clone(), quoting::run);
    lapses::retry_after_expiring(cx, shop, attempt).await
}

/// Queues a command on the redemption `reference` and waits for its outcome. A refusal that expired
/// holds may have caused is retried once.
pub async fn command(
    cx: &CheckoutContext,
    auth: &StaffAuth,
    reference: &str,
    verb: Verb,
    key: Option<&str>,
) -> Result<Outcome> {
    let (shop, reference) = (auth.shop().id, Reference::parse(reference, "ref")?);
    let command = Command { reference, verb, actor: auth.actor(), key: key.map(str::to_owned) };
    lapses::retry_after_expiring(cx, shop, || lapses::submit(cx, shop, command.clone())).await
}
