//! The job that fills wallets after a verification, a join or a customer's first sign-in link.
//! `joining` runs it.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    db::{self, Tx},
    jobs::{self, Job, Queue},
};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::jobs::FillWallet;

/// The request fills the wallet at once. The job does so again after this long, in case that node
/// died. By then, any batch that was issuing to the address or the guest meanwhile has committed.
const DELAY: SignedDuration = SignedDuration::from_secs(30);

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

pub(crate) async fn fill_later(tx: &mut Tx, accounts: Vec<AccountId>) -> Result<()> {
    let due = db::now(tx).await? + DELAY;
    jobs::enqueue(tx, &[FillWallets { accounts }], Some(due)).await
}
