//! Adds, changes and removes an account's phone number.

use dibs_domain::{
    contact::Contact,
    refusal::{Code, Reason},
};
use dibs_infra::{Error, Result, boxed};

use super::{
    accounts, addresses,
    confirmation::Confirmation,
    context::IdentityContext,
    login_codes::{self, CodeAttempt},
    sessions::{self, SessionId},
};

/// Gives the account the number that a code went to, and returns it. A number that it replaces is
/// released as by [`remove`]. The caller then fills the wallet.
#[boxed]
pub async fn set(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    keep: Option<SessionId>,
    attempt: &CodeAttempt,
) -> Result<Contact> {
    let (id, new) = (confirmation.account(), login_codes::spend(cx, attempt).await?);
    if !matches!(new, Contact::Phone(_)) {
        return Err(Reason::NotPhone.at("code_id").into());
    }
    let mut tx = cx.infra.db.begin().await?;
    // Look for a repeat before checking the confirmation, which the first post of a double tap has
    // made invalid.
    if accounts::lock(&mut tx, id).await?.0.phone.as_deref() == Some(new.as_str()) {
        return Ok(new);
    }
    let old = confirmation.lock(&mut tx).await?.phone;
    addresses::verify_all(&mut tx, &[(new.clone(), id)]).await.map_err(about_number)?;
    accounts::set_contact(&mut tx, id, &new).await?;
    if let Some(old) = old {
        addresses::release(&mut tx, id, &Contact::Phone(old)).await?;
        sessions::end_others(&mut tx, id, keep).await?;
    }
    tx.commit().await?;
    Ok(new)
}

/// Rewords the refusal of an address that is taken as that of a number.
fn about_number(error: Error) -> Error {
    match error {
        Error::Refused(refusal) if refusal.reason == Some(Reason::EmailTaken) => {
            Code::Conflict.because(Reason::PhoneTaken).into()
        }
        other => other,
    }
}

/// Releases the account's number, if it has one, unless that is its last way in. Every session but
/// `keep` ends, since that number may have opened it.
#[boxed]
pub async fn remove(
    cx: &IdentityContext,
    confirmation: &Confirmation,
    keep: Option<SessionId>,
) -> Result<()> {
    let (id, mut tx) = (confirmation.account(), cx.infra.db.begin().await?);
    let (account, _) = accounts::lock(&mut tx, id).await?;
    let Some(number) = account.phone.map(Contact::Phone) else { return Ok(()) };
    if !confirmation.lock(&mut tx).await?.can_do_without_phone() {
        return Err(Code::Conflict.because(Reason::LastWayIn).into());
    }
    accounts::clear_contact(&mut tx, id, &number).await?;
    addresses::release(&mut tx, id, &number).await?;
    sessions::end_others(&mut tx, id, keep).await?;
    tx.commit().await
}
