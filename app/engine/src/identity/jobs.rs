//! The jobs that this feature queues.

use dibs_domain::{id::AccountId, locale::Locale};
use dibs_infra::{
    Result,
    db::Tx,
    jobs::{self, Job, Queue},
};
use serde::{Deserialize, Serialize};

const ACCOUNTS: Queue = Queue { name: "accounts", concurrency: 1 };

/// Mails the link that verifies an account's address.
#[derive(Serialize, Deserialize)]
pub struct MailVerification {
    pub account: AccountId,
    pub language: Locale,
    /// Makes the mail's id differ from that of earlier requests.
    pub nonce: u32,
}

impl Job for MailVerification {
    const KIND: &str = "mail_verification";
    const QUEUE: Queue = ACCOUNTS;
}

/// Mails a link to reset a password, if any account has verified the address.
#[derive(Serialize, Deserialize)]
pub struct MailReset {
    pub email: String,
    pub language: Locale,
    pub nonce: u32,
}

impl Job for MailReset {
    const KIND: &str = "mail_reset";
    const QUEUE: Queue = ACCOUNTS;
}

/// Adds the coupons sent to a newly verified address to its account's wallet. `coupons` runs it.
#[derive(Serialize, Deserialize)]
pub struct FillWallet {
    pub account: AccountId,
    pub email: String,
}

impl Job for FillWallet {
    const KIND: &str = "fill_wallet";
    const QUEUE: Queue = ACCOUNTS;
}

/// Queues the mail that verifies an account's address.
pub async fn ask_to_verify(tx: &mut Tx, account: AccountId, language: Locale) -> Result<()> {
    jobs::enqueue(tx, &[MailVerification { account, language, nonce: rand::random() }], None).await
}
