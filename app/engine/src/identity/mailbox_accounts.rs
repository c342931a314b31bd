//! Limits the accounts on one mailbox or number, since a claim by any of them counts what all hold.

use std::collections::{HashMap, HashSet};

use dibs_domain::{contact::Contact, holder::Holder, id::AccountId, refusal::Reason};
use dibs_infra::{Result, db::Conn};

use super::mailboxes::{self, MailboxHash};

/// A mailbox takes no more accounts once this many have verified it, deleted ones included.
const MAX_ACCOUNTS: u32 = 100;

/// Holds the accounts that have ever verified the mailboxes of some addresses and numbers.
#[derive(Default)]
pub struct MailboxAccounts {
    mailboxes: HashMap<Holder, Vec<MailboxHash>>,
    accounts: HashMap<MailboxHash, HashSet<AccountId>>,
}

impl MailboxAccounts {
    pub async fn read(conn: &mut Conn, contacts: &[&Contact]) -> Result<Self> {
        let holders = Vec::from_iter(contacts.iter().map(|it| Holder::from((*it).clone())));
        let (asked, mut found) = (Vec::from_iter(&holders), Self::default());
        for (hash, holder) in mailboxes::with_sharers(conn, &asked).await? {
            // The addresses in a shop's claims are not counted, or it could fill anybody's mailbox.
            match holder.account() {
                Some(account) => _ = found.accounts.entry(hash).or_default().insert(account),
                None => found.mailboxes.entry(holder).or_default().push(hash),
            }
        }
        Ok(found)
    }

    /// Counts an account as having verified an address or a number, unless it would be one too many.
    /// An account that has the mailbox already is always let in.
    pub fn admit(&mut self, contact: &Contact, account: AccountId) -> Result<(), Reason> {
        for hash in self.mailboxes.get(&Holder::from(contact.clone())).into_iter().flatten() {
            let accounts = self.accounts.entry(*hash).or_default();
            if accounts.len() >= MAX_ACCOUNTS as usize && !accounts.contains(&account) {
                return Err(Reason::TooManyMailboxAccounts { max: MAX_ACCOUNTS.into() });
            }
            accounts.insert(account);
        }
        Ok(())
    }
}
