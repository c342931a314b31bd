//! The operator, and the one-time link that makes the first.

use dibs_domain::{
    account::Registration,
    id::AccountId,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, boxed, settings};
use sha2::{Digest, Sha256};

use super::{
    accounts::{self, Grant},
    context::IdentityContext,
};

/// The setting that holds the first operator's id. Once it is set, the setup link stops working.
pub(super) const FIRST_OPERATOR: &str = "first_operator";

/// Returns the setup link's token, while there is no operator. Every node derives the same one.
#[boxed]
pub async fn setup_token(cx: &IdentityContext) -> Result<Option<String>> {
    let operator = settings::get(&mut *cx.infra.db.conn().await?, FIRST_OPERATOR).await?;
    Ok(operator.is_none().then(|| cx.infra.secret.token::<16>("operator setup")))
}

/// Refuses with `not_found` unless this is the setup link's token, and the link is unused.
#[boxed]
pub async fn check_token(cx: &IdentityContext, token: &str) -> Result<()> {
    let expected = setup_token(cx).await?.ok_or(Code::NotFound.because(Reason::SetupUsed))?;
    // Comparing hashes takes a time that says nothing about the token.
    if Sha256::digest(token) == Sha256::digest(expected) {
        Ok(())
    } else {
        Err(Code::NotFound.into())
    }
}

/// Makes the first operator's account, which uses up the setup link.
#[boxed]
pub async fn register(
    cx: &IdentityContext,
    token: &str,
    registration: &Registration,
) -> Result<Grant> {
    check_token(cx, token).await?;
    let account = accounts::prepare(cx, registration, true).await?;
    let mut tx = cx.infra.db.begin().await?;
    if !settings::set_once(&mut tx, FIRST_OPERATOR, &account.id.to_string()).await? {
        return Err(Code::NotFound.because(Reason::SetupUsed).into());
    }
    accounts::insert(&mut tx, &account).await?;
    tx.commit().await?;
    Ok(Grant { account: account.id, password_version: 0 })
}

/// Refuses with `forbidden` unless the caller is an operator.
pub(crate) async fn require(cx: &IdentityContext, caller: AccountId) -> Result<()> {
    match accounts::get(cx, caller).await?.is_operator {
        true => Ok(()),
        false => Err(Code::Forbidden.because(Reason::OperatorOnly).into()),
    }
}
