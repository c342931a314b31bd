//! Which mailboxes a holder is known to have, as keyed hashes that may outlive an account.

use std::collections::{BTreeSet, HashMap};

use anyhow::Context;
use dibs_domain::{holder::Holder, mailbox};
use dibs_infra::{Result, db::Conn, settings};
use sha2::{Digest, Sha256};

use super::addresses;

pub type MailboxHash = [u8; 32];

/// The setting that holds the hashes' key, which a migration makes.
const KEY: &str = "mailbox_key";

/// Returns the mailbox of each holder that is an address, and those that each account has verified.
/// Holders with no mailbox are left out.
pub async fn of_holders(
    conn: &mut Conn,
    holders: &[&Holder],
) -> Result<HashMap<Holder, BTreeSet<MailboxHash>>> {
    let typed = |holder: &&Holder| Some(((*holder).clone(), holder.email()?.to_owned()));
    let mut emails = Vec::from_iter(holders.iter().filter_map(typed));
    let accounts = Vec::from_iter(holders.iter().filter_map(|holder| holder.account()));
    if !accounts.is_empty() {
        let verified = addresses::of_accounts(conn, &accounts).await?;
        emails.extend(verified.into_iter().map(|(id, email)| (Holder::Account(id), email)));
    }
    let mut hashes: HashMap<Holder, BTreeSet<MailboxHash>> = HashMap::new();
    if !emails.is_empty() {
        let key = settings::get(conn, KEY).await?.context("the key for mailboxes is missing")?;
        let hash = |name: String| MailboxHash::from(Sha256::digest(format!("{key}{name}")));
        for (holder, email) in emails {
            hashes.entry(holder).or_default().extend(mailbox::names(&email).into_iter().map(hash));
        }
    }
    Ok(hashes)
}
