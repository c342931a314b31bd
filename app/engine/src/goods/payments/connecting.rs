//! Sets, replaces and removes a shop's key for its payment provider.

use dibs_domain::{
    refusal::{At, Code, Reason},
    staff::Permission,
};
use dibs_infra::{
    Result, boxed,
    db::{self, Conn},
    payments::{self, Credentials},
    settings,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    account::{self, Account, KEY_FIELD},
    context::PaymentsContext,
    endpoints,
    events::WEBHOOK_PATH,
    store::{accounts, rows},
};
use crate::{
    identity::confirmation::Confirmation,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
};

/// What a shop is shown of its Stripe account.
#[derive(Serialize, ToSchema)]
#[schema(as = StripeAccount)]
pub struct Connection {
    /// Stripe's id for the account.
    pub account: String,
    /// The last four characters of the key.
    pub key_hint: String,
    /// No money moves in test mode.
    pub test_mode: bool,
    /// False if Stripe cannot post to this installation, which then only polls.
    pub has_webhook: bool,
    /// True if the key no longer works, and must be entered again.
    pub needs_key: bool,
}

#[boxed]
pub async fn connection(cx: &PaymentsContext, auth: &ManagerAuth) -> Result<Option<Connection>> {
    let account = accounts::get(&mut *cx.infra.db.conn().await?, auth.shop().id).await?;
    Ok(account.map(|account| {
        let credentials = account.credentials(&cx.infra.secret);
        let key = credentials.as_ref().map_or("", |it| it.key.as_str());
        Connection {
            key_hint: key[key.len().saturating_sub(4)..].to_owned(),
            test_mode: account.is_test,
            has_webhook: credentials.as_ref().is_some_and(|it| it.endpoint.is_some()),
            needs_key: account.is_key_refused || credentials.is_none(),
            account: account.id,
        }
    }))
}

/// Checks a key with the provider, registers the shop's webhook endpoint there, and stores both.
/// Another account or mode is a `conflict` while the present one has pages or refunds open.
#[boxed]
pub async fn connect(
    cx: &PaymentsContext,
    (auth, confirmation): (&ManagerAuth, &Confirmation),
    pasted_key: &str,
    public_url: &str,
) -> Result<()> {
    require_owner(auth, confirmation)?;
    let (shop, key) = (auth.shop().id, payments::check_key(pasted_key).at(KEY_FIELD)?);
    payments::check_currency(auth.shop().currency).at(KEY_FIELD)?;
    let (is_test, mut credentials) =
        (payments::is_test_key(&key), Credentials { key, endpoint: None });
    if auth.shop().is_test && !is_test {
        return Err(Reason::TestShopNeedsTestKey.at(KEY_FIELD).into());
    }
    let provider = cx.state.providers.account(shop.0, credentials.clone());
    let id = provider.account().await.map_err(endpoints::refusal)?;

    let mut conn = cx.infra.db.conn().await?;
    let old = accounts::get(&mut conn, shop).await?;
    require_free(&mut conn, old.as_ref().filter(|old| !old.is(&id, is_test))).await?;
    let caught_up_at = db::now(&mut conn).await?;
    drop(conn);
    let url = format!("{public_url}{WEBHOOK_PATH}{shop}");
    if cx.state.providers.can_post_to(&url) {
        credentials.endpoint =
            Some(endpoints::add(cx, shop, &*provider, (&credentials.key, &url)).await?);
    }
    let sealed = account::seal(&cx.infra.secret, &credentials);
    let new = Account { shop, id, is_test, sealed, is_key_refused: false, caught_up_at };
    let is_same_account = old.is_some_and(|old| old.is(&new.id, is_test));
    let Some(mut unused) = replace(cx, auth, Some(new)).await? else { return Ok(()) };
    if is_same_account {
        // Remove the old endpoint with the new key, since the old key may have been revoked.
        unused.key = credentials.key;
    }
    // Two requests at once get the same endpoint, so the second must not remove it.
    if unused.endpoint.as_ref().map(|it| &it.id) != credentials.endpoint.as_ref().map(|it| &it.id) {
        endpoints::remove(cx, shop, unused).await;
    }
    Ok(())
}

/// Removes the shop's key. It is a `conflict` while pages or refunds are open.
#[boxed]
pub async fn disconnect(
    cx: &PaymentsContext,
    (auth, confirmation): (&ManagerAuth, &Confirmation),
) -> Result<()> {
    require_owner(auth, confirmation)?;
    if let Some(old) = replace(cx, auth, None).await? {
        endpoints::remove(cx, auth.shop().id, old).await;
    }
    Ok(())
}

fn require_owner(auth: &ManagerAuth, confirmation: &Confirmation) -> Result<()> {
    auth.require(Permission::Own)?;
    let is_own_proof = auth.actor().account() == Some(confirmation.account());
    if is_own_proof { Ok(()) } else { Err(Code::Forbidden.into()) }
}

/// Refuses if an account that is being left still has work that needs its key.
async fn require_free(conn: &mut Conn, left: Option<&Account>) -> Result<()> {
    let Some(left) = left else { return Ok(()) };
    match rows::has_unfinished(conn, left.shop).await? {
        true => Err(Code::Conflict.because(Reason::PaymentsUnfinished).into()),
        false => Ok(()),
    }
}

/// Puts `new` in place of the shop's account, and returns the secrets of the one that it had.
async fn replace(
    cx: &PaymentsContext,
    auth: &ManagerAuth,
    new: Option<Account>,
) -> Result<Option<Credentials>> {
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let old = accounts::lock(&mut tx, auth.shop().id).await?;
    let is_kept = |old: &&Account| new.as_ref().is_some_and(|new| new.is(&old.id, old.is_test));
    require_free(&mut tx, old.as_ref().filter(|old| !is_kept(old))).await?;
    let caught_up_at = old.as_ref().filter(is_kept).map(|old| old.caught_up_at);
    let event = match new {
        Some(new) => {
            let caught_up_at = caught_up_at.unwrap_or(new.caught_up_at);
            accounts::put(&mut tx, &Account { caught_up_at, ..new });
            Event::StripeKeySet
        }
        None if old.is_none() => return Ok(None),
        None => {
            accounts::delete(&mut tx, auth.shop().id);
            Event::StripeKeyRemoved
        }
    };
    activity::record(&mut tx, activity_id, auth, None, event)?;
    settings::remove(&mut tx, &endpoints::nonce_name(auth.shop().id)).await?;
    tx.commit().await?;
    Ok(old.and_then(|old| old.credentials(&cx.infra.secret)))
}
