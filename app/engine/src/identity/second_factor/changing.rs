//! Adds and removes a second factor, and renews its recovery codes. Each takes fresh proof and any
//! factor that the account has, and queues a notice to the account's address.

use dibs_domain::{
    id::AccountId,
    locale::Locale,
    refusal::{At, Code, Reason},
};
use dibs_infra::{Result, boxed, db::Tx};

use super::{
    factor::{self, Factor},
    rechecking::{self, Recheck},
    setup::Setup,
    store,
};
use crate::identity::{
    confirmation::Confirmation,
    context::IdentityContext,
    jobs::{self, FactorEvent},
    sessions,
};

/// Makes a set-up's key the account's second factor, in place of any other, if `typed` is the app's
/// code. Returns the recovery codes. Every other session ends, since none has passed this key.
#[boxed]
pub async fn add(
    cx: &IdentityContext,
    setup: &Setup,
    typed: &str,
    given: &Recheck<'_>,
    language: Locale,
) -> Result<Vec<String>> {
    let (secret, now) = (&cx.infra.secret, cx.infra.now());
    let mut tx = cx.infra.db.begin().await?;
    let account = setup.confirmation.lock(&mut tx).await?.id;
    let seed = secret.token_for(account.0, Some(&setup.token));
    let mut present = store::lock(&mut tx, account).await?;
    if let Some(present) = &present
        && present.key(secret).as_ref() == Some(&setup.key)
    {
        let again = present.repeat_codes(secret, &seed, now);
        return Ok(again.ok_or(Code::Conflict.because(Reason::SecondFactorAlreadyOn))?);
    }
    let step = setup.key.step_of(factor::app_code(typed).at("code")?, now);
    let last_step = step.ok_or(Reason::WrongAppCode.at("code"))?;
    if let Some(present) = &mut present {
        tx = rechecking::pass(cx, tx, present, given).await?;
    }
    let mut added = Factor {
        account,
        sealed_key: factor::seal_key(secret, account, &setup.key),
        language,
        added_at: now,
        last_step,
        wrong_tries: 0,
        locked_until: None,
        recovery_hashes: Vec::new(),
        codes_made_at: now,
    };
    let codes = added.renew_codes(secret, &seed, now);
    store::replace(&mut tx, &added);
    sessions::end_others(&mut tx, account, given.session).await?;
    jobs::tell_of_factor(&mut tx, account, language, FactorEvent::Added).await?;
    tx.commit().await?;
    Ok(codes)
}

/// Replaces all the recovery codes, and returns the new ones. A prompt repeat with the same
/// `idempotency_key` returns them again, so a double tap cannot void the ones that it shows.
#[boxed]
pub async fn renew_recovery_codes(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    given: &Recheck<'_>,
    idempotency_key: Option<&str>,
) -> Result<Vec<String>> {
    let (secret, now) = (&cx.infra.secret, cx.infra.now());
    let mut tx = cx.infra.db.begin().await?;
    let account = confirmation.lock(&mut tx).await?.id;
    let present = store::lock(&mut tx, account).await?;
    let mut present = present.ok_or(Code::Conflict.because(Reason::NoSecondFactor))?;
    let seed = secret.token_for(account.0, idempotency_key);
    if let Some(again) = present.repeat_codes(secret, &seed, now) {
        return Ok(again);
    }
    let mut tx = rechecking::pass(cx, tx, &mut present, given).await?;
    let codes = present.renew_codes(secret, &seed, now);
    store::save(&mut tx, &present);
    jobs::tell_of_factor(&mut tx, account, present.language, FactorEvent::CodesRenewed).await?;
    tx.commit().await?;
    Ok(codes)
}

/// Removes the second factor and its recovery codes. It succeeds if there is none.
#[boxed]
pub async fn remove(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    given: &Recheck<'_>,
) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let account = confirmation.lock(&mut tx).await?.id;
    let Some(mut present) = store::lock(&mut tx, account).await? else { return tx.commit().await };
    let mut tx = rechecking::pass(cx, tx, &mut present, given).await?;
    remove_locked(&mut tx, account).await?;
    tx.commit().await
}

/// Removes the factor of an account whose row is locked. Returns `false` if it had none.
pub async fn remove_locked(tx: &mut Tx, account: AccountId) -> Result<bool> {
    let Some(present) = store::find(tx, account).await? else { return Ok(false) };
    store::delete(tx, account);
    jobs::tell_of_factor(tx, account, present.language, FactorEvent::Removed).await?;
    Ok(true)
}
