//! What every step in a payment's life uses: its provider, the way to record a result, and pauses.

use std::time::Duration;

use dibs_domain::{id::PaymentId, refusal::Code};
use dibs_infra::{
    Error, Result,
    payments::{Failure, Provider},
};
use jiff::Timestamp;

use super::{
    account::Account,
    context::PaymentsContext,
    payment::Payment,
    store::{
        accounts,
        rows::{self, Edit},
    },
};

/// A payment that is waiting is first polled after this long.
const FIRST_POLL: Duration = Duration::from_secs(5);

/// What is to happen after a step.
pub enum Step {
    /// Read the payment again, and take its next step.
    Continue,
    /// Poll the provider after this long.
    Wait(Duration),
    /// There is nothing to do until the payment is woken.
    Rest,
}

/// Returns half the time that has passed since `start`, within bounds. Pauses so grow with the wait,
/// and need no counter.
pub fn pause_since(
    cx: &PaymentsContext,
    start: Timestamp,
    (shortest, longest): (Duration, Duration),
) -> Duration {
    (cx.infra.now().duration_since(start).unsigned_abs() / 2).clamp(shortest, longest)
}

pub fn next_poll(cx: &PaymentsContext, payment: &Payment, longest: Duration) -> Duration {
    pause_since(cx, payment.changed_at, (FIRST_POLL, longest))
}

/// Edits a payment under its lock, in a transaction of its own.
pub async fn update(cx: &PaymentsContext, id: PaymentId, edit: Edit<'_>) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let locked = rows::lock(&mut tx, id).await?;
    rows::save(&mut tx, &locked, edit).await?;
    tx.commit().await
}

/// Returns an account's provider, or `None` if its secrets were sealed under another secret.
pub fn provider_of(cx: &PaymentsContext, account: &Account) -> Option<Box<dyn Provider>> {
    let credentials = account.credentials(&cx.infra.secret)?;
    Some(cx.state.providers.account(account.shop.0, credentials))
}

/// Returns the account that a payment went into and its provider, unless the shop has left that
/// account. While its key has to be entered again, it is `busy`.
pub async fn reach(
    cx: &PaymentsContext,
    payment: &Payment,
) -> Result<Option<(Account, Box<dyn Provider>)>> {
    let account = accounts::get(&mut *cx.infra.db.conn().await?, payment.shop).await?;
    let Some(account) = account.filter(|it| it.is(&payment.account, payment.is_test)) else {
        return Ok(None);
    };
    let provider = provider_of(cx, &account).ok_or(Code::Busy)?;
    Ok(Some((account, provider)))
}

/// Returns the error for a failed call that had one of the payment's keys. A server error is
/// counted first, so that the key changes after several.
pub async fn failed(cx: &PaymentsContext, seen: &Payment, failure: Failure) -> Error {
    let count = |payment: &mut Payment| payment.failures = payment.failures.max(seen.failures + 1);
    if matches!(failure, Failure::Broken(_))
        && let Err(error) = update(cx, seen.id, &count).await
    {
        return error;
    }
    failure.into()
}
