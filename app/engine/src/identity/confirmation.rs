//! The result of fresh proof, which every change to how an account is reached must bring.

use std::net::IpAddr;

use dibs_domain::{
    account::AccountKind,
    id::AccountId,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, boxed, db::Tx, seal::Seal};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    accounts::{self, Account, Grant},
    context::IdentityContext,
    proof::{self, Proof},
    sessions::{self, Session, SessionId},
};

const PURPOSE: &str = "confirm identity";
/// It lasts long enough for a code to reach a new number, and to be typed.
const LIFETIME: SignedDuration = SignedDuration::from_mins(15);
/// A sign-in counts as fresh proof for this long, where [`by_recent_sign_in`] is accepted.
const RECENT: SignedDuration = SignedDuration::from_mins(10);

/// Shows that the owner has just proved a way in. It is good until the account's password, verified
/// address or number changes. A page of several steps carries it in a hidden field, and never in
/// the session, so it is of no use to whoever has the browser next.
#[derive(Serialize, Deserialize)]
pub struct Confirmation {
    pub(super) grant: Grant,
    contacts: [Option<String>; 2],
    expires_at: Timestamp,
}

/// Checks a password or a code, as [`proof::check`] does.
#[boxed]
pub async fn confirm(
    cx: &IdentityContext,
    id: AccountId,
    given: &Proof,
    from: Option<IpAddr>,
) -> Result<Confirmation> {
    // The account is read first, so that a change during the check voids the confirmation.
    let confirmation = as_of_now(cx, id).await?;
    proof::check(cx, id, given, from).await.map(|()| confirmation)
}

/// Takes the password or the code that opened a session as the proof, if that was just now.
#[boxed]
pub async fn by_recent_sign_in(
    cx: &IdentityContext,
    session: SessionId,
) -> Result<Option<Confirmation>> {
    let session = sessions::find(cx, session).await?.ok_or(Code::Unauthenticated)?;
    if !is_recent(&session, cx.infra.now()) {
        return Ok(None);
    }
    as_of_now(cx, session.account).await.map(Some)
}

/// True for a full account's session that has only just begun.
pub(super) fn is_recent(session: &Session, now: Timestamp) -> bool {
    session.kind == AccountKind::Full && now <= session.expires_at - sessions::LIFETIME + RECENT
}

async fn as_of_now(cx: &IdentityContext, id: AccountId) -> Result<Confirmation> {
    let mut tx = cx.infra.db.begin().await?;
    let (account, grant) = accounts::lock(&mut tx, id).await?;
    tx.commit().await?;
    Ok(Confirmation { grant, contacts: contacts(&account), expires_at: cx.infra.now() + LIFETIME })
}

impl Confirmation {
    pub fn account(&self) -> AccountId {
        self.grant.account
    }

    /// Returns it as text for a hidden field.
    pub fn seal(&self, cx: &IdentityContext) -> String {
        Seal::new(&cx.infra.secret, PURPOSE).seal_json(self)
    }

    /// Reads what [`Self::seal`] returned, unless it has expired or is another account's.
    pub fn open(cx: &IdentityContext, caller: AccountId, sealed: &str) -> Result<Self> {
        let opened: Option<Self> = Seal::new(&cx.infra.secret, PURPOSE).open_json(sealed);
        let live = opened.filter(|it| it.account() == caller && it.expires_at > cx.infra.now());
        Ok(live.ok_or_else(outdated)?)
    }

    /// Locks the account and returns it, unless its ways in have changed since the proof.
    pub(crate) async fn lock(&self, tx: &mut Tx) -> Result<Account> {
        let (account, grant) = accounts::lock(tx, self.account()).await?;
        if grant == self.grant && contacts(&account) == self.contacts {
            return Ok(account);
        }
        Err(outdated().into())
    }
}

fn contacts(account: &Account) -> [Option<String>; 2] {
    [account.clone().verified_email(), account.phone.clone()]
}

/// Returns the refusal of a confirmation that is no longer good.
pub(super) fn outdated() -> Refusal {
    Code::Conflict.because(Reason::ConfirmAgain)
}
