//! The jobs and messages that this feature queues.

use dibs_domain::{id::AccountId, locale::Locale};
use dibs_infra::{
    Result,
    db::Tx,
    jobs::{Job, Queue},
};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::notify::messages::{self, Message};

/// Mails the link that verifies an account's address.
#[derive(Serialize, Deserialize)]
pub struct MailVerification {
    pub account: AccountId,
    pub language: Locale,
    /// Makes the mail's id differ from that of earlier requests.
    pub nonce: u32,
    /// The page that the person came from. The link's page shows that shop's name, logo and colour.
    pub next: Option<String>,
}

impl Message for MailVerification {
    const KIND: &str = "mail_verification";
    const PRIORITY: Queue = messages::ACCOUNT;
}

/// Mails a link to reset a password, if any account has verified the address.
#[derive(Serialize, Deserialize)]
pub struct MailReset {
    pub email: String,
    pub language: Locale,
    pub nonce: u32,
    /// The page to return to afterwards.
    pub next: Option<String>,
}

impl Message for MailReset {
    const KIND: &str = "mail_reset";
    const PRIORITY: Queue = messages::ACCOUNT;
}

/// Tells an address that its account has replaced it.
#[derive(Serialize, Deserialize)]
pub struct MailReplaced {
    pub account: AccountId,
    pub email: String,
    pub language: Locale,
    pub nonce: u32,
}

impl Message for MailReplaced {
    const KIND: &str = "mail_replaced";
    const PRIORITY: Queue = messages::ACCOUNT;
}

/// Something that happened to an account's second factor, of which its owner is told.
#[derive(Clone, Copy, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum FactorEvent {
    Added,
    Removed,
    CodesRenewed,
    RecoveryCodeUsed,
    /// Wrong codes have caused a wait, so someone has passed the first step of signing in.
    Locked,
}

/// Tells an account's address of a [`FactorEvent`].
#[derive(Serialize, Deserialize)]
pub struct MailFactorEvent {
    pub account: AccountId,
    pub event: FactorEvent,
    pub language: Locale,
    pub nonce: u32,
}

impl Message for MailFactorEvent {
    const KIND: &str = "mail_second_factor";
    const PRIORITY: Queue = messages::ACCOUNT;
}

/// Adds the coupons sent to a newly verified address to its account's wallet. `coupons` runs it.
#[derive(Serialize, Deserialize)]
pub struct FillWallet {
    pub account: AccountId,
    pub email: String,
}

impl Job for FillWallet {
    const KIND: &str = "fill_wallet";
    const QUEUE: Queue = Queue { name: "wallets", concurrency: 1 };
}

/// Queues the mail that verifies an account's address.
pub async fn ask_to_verify(
    tx: &mut Tx,
    account: AccountId,
    language: Locale,
    next: Option<&str>,
) -> Result<()> {
    let (nonce, next) = (rand::random(), next.map(str::to_owned));
    messages::queue_for_account(tx, MailVerification { account, language, nonce, next }).await
}

/// Queues the notice of something that happened to an account's second factor.
pub async fn tell_of_factor(
    tx: &mut Tx,
    account: AccountId,
    language: Locale,
    event: FactorEvent,
) -> Result<()> {
    let notice = MailFactorEvent { account, event, language, nonce: rand::random() };
    messages::queue_for_account(tx, notice).await
}
