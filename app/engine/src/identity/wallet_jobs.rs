//! The job that fills wallets after a verification, a join or a customer's first sign-in link.
//! `joining` runs it.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    db::Tx,
    jobs::{self, Job, Queue},
};
use serde::{Deserialize, Serialize};

use super::jobs::FillWallet;

/// The request fills the wallet at once. The job does so again after this long, in case that node
/// died. By then, any batch that was issuing to the address or the guest meanwhile has committed.
const DELAY_SECONDS: u64 = 30;

/// Moves to these accounts what was sent to their addresses, numbers and customer ids, and what
/// their guests had.
#[derive(Serialize, Deserialize)]
pub struct FillWallets {
    pub accounts: Vec<AccountId>,
}

impl Job for FillWallets {
    const KIND: &str = "fill_wallets";
    const QUEUE: Queue = FillWallet::QUEUE;
}

/// Queues the job, in a deferred statement, unless there are no accounts.
pub(crate) fn fill_later(tx: &mut Tx, accounts: impl Iterator<Item = AccountId>) -> Result<()> {
    let accounts = Vec::from_iter(accounts);
    if accounts.is_empty() {
        return Ok(());
    }
    jobs::enqueue_deferred_after(tx, &[FillWallets { accounts }], DELAY_SECONDS)
}
