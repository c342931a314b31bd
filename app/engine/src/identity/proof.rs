//! Fresh proof that whoever holds a session is the account's owner. A session alone may be a
//! borrowed browser, so it cannot change how the account is reached, or delete it.

use std::net::IpAddr;

use dibs_domain::{contact::Contact, id::AccountId, refusal::Reason};
use dibs_infra::{Result, boxed};

use super::{
    accounts,
    context::IdentityContext,
    login_codes::{self, CodeAttempt},
};

#[derive(Clone)]
pub enum Proof {
    Password(String),
    /// A code that went to the account's current verified address or number.
    Code(CodeAttempt),
    /// The digits of any live code that went there, for a caller that gives no id.
    LatestCode(String),
}

/// Checks the proof, under the limits on guessing, and uses a code up. A wrong one is `invalid` at
/// `password` or `code`.
#[boxed]
pub async fn check(
    cx: &IdentityContext,
    account: AccountId,
    proof: &Proof,
    from: Option<IpAddr>,
) -> Result<()> {
    let account = accounts::fresh(&mut *cx.infra.db.conn().await?, account).await?;
    let (id, typed) = match proof {
        Proof::Password(password) => {
            let grant = accounts::verify_password(cx, &account.username, password, from).await?;
            let own = grant.filter(|grant| grant.account == account.id);
            return Ok(own.map(drop).ok_or(Reason::WrongPassword.at("password"))?);
        }
        Proof::Code(attempt) => (Some(&attempt.id), &attempt.code),
        Proof::LatestCode(typed) => (None, typed),
    };
    let phone = account.phone.clone().map(Contact::Phone);
    let own = Vec::from_iter(account.verified_email().map(Contact::Email).into_iter().chain(phone));
    login_codes::spend_own(cx, id, typed, own).await
}
