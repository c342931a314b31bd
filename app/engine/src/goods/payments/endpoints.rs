//! Registers and removes a shop's webhook endpoint at the provider.

use dibs_domain::{
    id::ShopId,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Error, Result,
    payments::{Credentials, Endpoint, Failure, Provider},
    secret::Secret,
    settings,
};

use super::{account::KEY_FIELD, context::PaymentsContext};

/// Names the setting from which a try's idempotency key is derived. It is kept until the try has a
/// known outcome, so that a repeat after a crash gets the same endpoint.
pub fn nonce_name(shop: ShopId) -> String {
    format!("payment_endpoint:{shop}")
}

pub async fn add(
    cx: &PaymentsContext,
    shop: ShopId,
    provider: &dyn Provider,
    (secret_key, url): (&str, &str),
) -> Result<Endpoint> {
    let (name, mut conn) = (nonce_name(shop), cx.infra.db.conn().await?);
    settings::set_once(&mut conn, &name, &Secret::generate()).await?;
    let nonce = settings::get(&mut conn, &name).await?.ok_or(Code::Busy)?;
    drop(conn);
    let key = cx.infra.secret.token::<16>(&format!("endpoint {nonce} {secret_key} {url}"));
    let added = provider.add_endpoint(&key, url).await;
    if matches!(added, Err(Failure::Broken(_) | Failure::Refused(_))) {
        settings::remove(&mut *cx.infra.db.conn().await?, &name).await?;
    }
    added.map_err(refusal)
}

/// Removes an endpoint if it can. One that stays does no harm, since its events are refused.
pub async fn remove(cx: &PaymentsContext, shop: ShopId, credentials: Credentials) {
    let Some(Endpoint { id, .. }) = credentials.endpoint.clone() else { return };
    let provider = cx.state.providers.account(shop.0, credentials);
    if let Err(failure) = provider.remove_endpoint(&id).await {
        tracing::warn!("the webhook endpoint {id} was left at the payment provider: {failure:?}");
    }
}

/// Returns what an owner is told when a call with their new key fails.
pub fn refusal(failure: Failure) -> Error {
    Error::Refused(match failure {
        Failure::KeyRefused => Reason::StripeKeyRefused.at(KEY_FIELD),
        Failure::Refused(message) => Reason::StripeRefused { message }.at(KEY_FIELD),
        Failure::Unavailable(_) | Failure::Broken(_) => Code::Busy.because(Reason::StripeBusy),
    })
}
