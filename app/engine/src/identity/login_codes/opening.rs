//! Finds or makes the account of each address that a batch has proved, and opens its session.

use std::collections::HashSet;

use anyhow::Context;
use dibs_domain::{
    account::{AccountKind, Shopper},
    contact::Contact,
    id::AccountId,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::{requests::SignedIn, store};
use crate::identity::{
    accounts, addresses,
    sessions::{self, SessionId},
};

/// An address or a number that a caller has just proved.
pub struct Proved {
    pub to: Contact,
    pub present: Option<(SessionId, Shopper)>,
    /// The id of its account, should it need a new one.
    pub spare_id: AccountId,
}

/// Signs each caller in, in order. The answer is `None` for one whose account is disabled.
///
/// It refuses with `conflict` if an address changed hands meanwhile, and the batch must then start
/// over.
pub async fn sign_in_all(
    tx: &mut Tx,
    proved: &[Proved],
    now: Timestamp,
) -> Result<Vec<Option<SignedIn>>> {
    let contacts = Vec::from_iter(proved.iter().map(|it| &it.to));
    let mut owners = addresses::current_owners(tx, &contacts).await?;
    let mut disabled = HashSet::new();
    if !owners.is_empty() {
        disabled = store::hold_accounts(tx, &Vec::from_iter(owners.values().copied())).await?;
        if addresses::current_owners(tx, &contacts).await? != owners {
            return Err(Code::Conflict.because(Reason::ChangedMeanwhile).into());
        }
    }

    let (mut made, mut verified, mut ended) = (Vec::new(), Vec::new(), Vec::new());
    let mut entries = Vec::new();
    for Proved { to, present, spare_id } in proved {
        let guest = present.filter(|(_, shopper)| shopper.kind == AccountKind::Guest);
        let guest = guest.map(|(_, shopper)| shopper.account);
        let entry = match owners.get(to).copied() {
            Some(account) if disabled.contains(&account) => None,
            Some(account) => Some((account, retired(tx, guest).await?)),
            None => {
                let account = promoted(tx, guest, to).await?.unwrap_or_else(|| {
                    made.push((*spare_id, to.clone()));
                    *spare_id
                });
                owners.insert(to.clone(), account);
                verified.push((to.clone(), account));
                Some((account, None))
            }
        };
        ended.extend(present.filter(|_| entry.is_some()).map(|(session, _)| session));
        entries.push(entry);
    }

    accounts::insert_passwordless(tx, &made, now).await?;
    addresses::verify_all(tx, &verified).await?;
    if !ended.is_empty() {
        sessions::revoke(tx, &ended).await?;
    }
    let full = Vec::from_iter(entries.iter().flatten().map(|it| (it.0, AccountKind::Full)));
    let mut opened = sessions::open_all(tx, &full, now).await?.into_iter();
    let mut answers = Vec::new();
    for entry in entries {
        let Some((account, joined_guest)) = entry else {
            answers.push(None);
            continue;
        };
        if let Some(guest) = joined_guest {
            addresses::join_guest(tx, guest, account).await?;
        }
        let session = opened.next().context("an account got no session")?;
        answers.push(Some(SignedIn { account, session }));
    }
    Ok(answers)
}

/// Makes the guest the address's account, and returns it. There is none if it has stopped being a
/// guest, as by another code in the same batch.
async fn promoted(
    tx: &mut Tx,
    guest: Option<AccountId>,
    to: &Contact,
) -> Result<Option<AccountId>> {
    let Some(id) = guest else { return Ok(None) };
    Ok(accounts::promote_guest(tx, id, to).await?.then_some(id))
}

/// Retires the guest so that it can be joined, and returns it, on the same condition.
async fn retired(tx: &mut Tx, guest: Option<AccountId>) -> Result<Option<AccountId>> {
    let Some(id) = guest else { return Ok(None) };
    Ok(accounts::retire_guest(tx, id).await?.then_some(id))
}
