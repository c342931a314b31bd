//! Puts commands and quotes in their queues.

use dibs_domain::{id::ShopId, pricing::Price, reference::Reference};
use dibs_infra::Result;

use super::{
    command::{Attempt, Command, Outcome, QuoteRequest, Verb},
    context::CheckoutContext,
    lapses, quoting,
};
use crate::shops::StaffAuth;

/// Queues a quote and waits for its price. A refusal that expired holds may have caused is retried
/// once.
pub async fn quote(cx: &CheckoutContext, shop: ShopId, request: QuoteRequest) -> Result<Price> {
    let attempt = |attempt| {
        cx.queues.quotes.submit(cx.for_batches(), shop, (request.clone(), attempt), quoting::run)
    };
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
    let (actor, key) = (auth.actor(), key.map(str::to_owned));
    let command = Command { reference, verb, actor, key, attempt: Attempt::First };
    let attempt = |attempt| lapses::submit(cx, shop, Command { attempt, ..command.clone() });
    lapses::retry_after_expiring(cx, shop, attempt).await
}
