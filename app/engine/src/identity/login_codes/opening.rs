//! Finds or makes the account of each address that a batch has proved, and opens its session.

use std::collections::HashMap;

use dibs_domain::{
    account::{AccountKind, Shopper},
    contact::Contact,
    device::Device,
    id::AccountId,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Infra, Result, db::Tx};
use jiff::Timestamp;

use super::requests::SignedIn;
use crate::identity::{
    accounts::{self, LockedGuests},
    addresses,
    second_factor::{self, Access, Cleared},
    sessions::{self, NewSession, SessionId},
};

/// An address or a number that a caller has just proved.
pub struct Proved {
    pub to: Contact,
    pub present: Option<(SessionId, Shopper)>,
    pub device: Device,
    /// The id of its account, should it need a new one.
    pub spare_id: AccountId,
}

impl Proved {
    /// Returns the guest whose session the caller has, if it is a guest's.
    pub fn guest(&self) -> Option<AccountId> {
        let (_, shopper) = self.present?;
        (shopper.kind == AccountKind::Guest).then_some(shopper.account)
    }
}

/// Signs each caller in, in order. One whose account is disabled or has a second factor is refused,
/// and keeps the session that they have.
///
/// It refuses with `conflict` if an address changed hands meanwhile, and the batch must then start
/// over.
pub async fn sign_in_all(
    infra: &Infra,
    tx: &mut Tx,
    proved: &[Proved],
    now: Timestamp,
) -> Result<Vec<Result<SignedIn, Refusal>>> {
    let mut owners = hold_owners(tx, &Vec::from_iter(proved.iter().map(|it| &it.to))).await?;
    let guest_ids = Vec::from_iter(proved.iter().filter_map(Proved::guest));
    let mut guests = LockedGuests::lock(tx, &guest_ids).await?;
    let (mut made, mut verified, mut ended) = (Vec::new(), Vec::new(), Vec::new());
    let (mut returning, mut joins) = (Vec::new(), Vec::new());
    let (mut opened, mut answers) = (Vec::new(), Vec::new());
    for one @ Proved { to, present, device, spare_id } in proved {
        // A guest may have stopped being one, as by another code in the same batch.
        let guest = one.guest();
        let entry = owners.get(to).map(|access| access.require(infra));
        let cleared = match entry {
            Some(Err(refusal)) => {
                answers.push(Err(refusal));
                continue;
            }
            Some(Ok(cleared)) => {
                let joined = guest.filter(|id| guests.retire(tx, *id));
                joins.extend(joined.map(|guest| (guest, cleared.account())));
                returning.push(cleared.account());
                cleared
            }
            None => {
                let promoted = guest.filter(|id| guests.promote(tx, *id, to));
                let account = promoted.unwrap_or_else(|| {
                    made.push((*spare_id, to.clone()));
                    *spare_id
                });
                let cleared = Cleared::of_new_account(account);
                owners.insert(to.clone(), Access::Cleared(cleared));
                verified.push((to.clone(), account));
                cleared
            }
        };
        ended.extend(present.map(|(session, _)| session));
        let new = NewSession::full(cleared, *device, now);
        answers.push(Ok(SignedIn { account: cleared.account(), session: new.id() }));
        opened.push(new);
    }

    guests.end_sessions(tx).await?;
    accounts::insert_passwordless(tx, &made, now).await?;
    addresses::verify_all(tx, &verified).await?;
    if !ended.is_empty() {
        sessions::revoke(tx, &ended);
    }
    sessions::make_room(tx, &returning).await?;
    sessions::insert(tx, &opened);
    addresses::join_guests(tx, &joins).await?;
    Ok(answers)
}

/// Finds the account of each address that has one, and holds it as it is until `tx` ends. It
/// refuses with `conflict` if one changed hands meanwhile.
pub async fn hold_owners(tx: &mut Tx, contacts: &[&Contact]) -> Result<HashMap<Contact, Access>> {
    let owners = addresses::current_owners(tx, contacts).await?;
    if owners.is_empty() {
        return Ok(HashMap::new());
    }
    let held = second_factor::hold_accounts(tx, &Vec::from_iter(owners.values().copied())).await?;
    if addresses::current_owners(tx, contacts).await? != owners {
        return Err(Code::Conflict.because(Reason::ChangedMeanwhile).into());
    }
    let access = |account: AccountId| held.get(&account).copied().unwrap_or(Access::Disabled);
    Ok(owners.into_iter().map(|(to, account)| (to, access(account))).collect())
}
