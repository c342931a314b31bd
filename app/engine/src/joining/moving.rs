//! Moves coupons and reminders to the accounts that they belong to, for many accounts at once.

use std::{sync::Arc, time::Instant};

use dibs_domain::id::AccountId;
use dibs_infra::{Infra, Result};

use super::context::JoiningContext;
use crate::{coupons::wallet, reminders};

/// Moves an account's coupons and reminders in the next batch, and waits for it while the request
/// that `began` then has time left. A failure is only logged, since the sign-in or the verification
/// has been committed, and its job will move them.
pub async fn now(cx: &JoiningContext, account: AccountId, began: Instant) {
    let moved = cx.queue.accounts.submit_follow_up(began, &cx.queue.batches, (), account, run);
    if let Err(error) = moved.await {
        tracing::warn!("a wallet will be filled later: {error}");
    }
}

async fn run(infra: Arc<Infra>, (): (), accounts: Vec<AccountId>) -> Result<Vec<Result<()>>> {
    all(&infra, &accounts).await?;
    Ok(vec![Ok(()); accounts.len()])
}

/// Moves these accounts' coupons and reminders. It writes nothing if there are none, so it may be
/// repeated.
pub async fn all(infra: &Infra, accounts: &[AccountId]) -> Result<()> {
    wallet::fill(infra, accounts).await?;
    reminders::take_from_guests(infra, accounts).await
}
