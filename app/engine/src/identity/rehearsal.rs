//! Makes shoppers in bulk, for load rehearsals and for the demo.

use dibs_domain::{device::Device, id::AccountId};
use dibs_infra::{Result, boxed};

use super::{
    accounts, addresses,
    context::IdentityContext,
    second_factor::Cleared,
    sessions::{self, NewSession, SessionId},
};

const MAX_AT_ONCE: usize = 5_000;

/// Makes up to [`MAX_AT_ONCE`] verified, signed-in accounts with no usable password.
#[boxed]
pub async fn seed(cx: &IdentityContext, count: usize) -> Result<Vec<SessionId>> {
    let ids = cx.infra.ids.take(count.min(MAX_AT_ONCE)).await?;
    let ids: Vec<AccountId> = ids.into_iter().map(AccountId).collect();
    // No mail can ever reach this domain.
    let emails: Vec<_> =
        ids.iter().map(|id| (format!("shopper-{id}@rehearsal.invalid"), *id)).collect();
    let names = Vec::from_iter(ids.iter().map(|id| format!("shopper-{id}")));
    let now = cx.infra.now();
    let cleared = ids.iter().map(|id| Cleared::of_new_account(*id));
    let opened = Vec::from_iter(cleared.map(|it| NewSession::full(it, Device::default(), now)));

    let mut tx = cx.infra.db.begin().await?;
    accounts::insert_rehearsal(&mut tx, &names, &emails, now).await?;
    addresses::insert(&mut tx, &emails).await?;
    sessions::insert(&mut tx, &opened);
    tx.commit().await?;
    Ok(opened.iter().map(NewSession::id).collect())
}

/// Returns a verified account with no usable password for each username, and makes those that are
/// missing. A username or an address that somebody else has is left out.
pub(crate) async fn named(cx: &IdentityContext, usernames: &[String]) -> Result<Vec<AccountId>> {
    let ids = cx.infra.ids.take(usernames.len()).await?;
    // No mail can ever reach this domain.
    let emails = Vec::from_iter(usernames.iter().map(|name| format!("{name}@demo.invalid")));
    let wanted_names = Vec::from_iter(usernames.iter().map(String::as_str));
    let wanted_emails = Vec::from_iter(emails.iter().map(String::as_str));

    let mut tx = cx.infra.db.begin().await?;
    let taken = accounts::named(&mut tx, &wanted_names).await?;
    let owners = addresses::owners(&mut tx, &wanted_emails).await?;
    let (mut all, mut new_names, mut new_emails) = (Vec::new(), Vec::new(), Vec::new());
    for ((name, email), id) in usernames.iter().zip(&emails).zip(ids) {
        match (taken.get(name), owners.get(email)) {
            (Some(account), Some(owner)) if account == owner => all.push(*account),
            (None, None) => {
                all.push(AccountId(id));
                new_names.push(name.clone());
                new_emails.push((email.clone(), AccountId(id)));
            }
            _ => {}
        }
    }
    if !new_names.is_empty() {
        accounts::insert_rehearsal(&mut tx, &new_names, &new_emails, cx.infra.now()).await?;
        addresses::insert(&mut tx, &new_emails).await?;
    }
    tx.commit().await.map(|()| all)
}

/// Gives an account a verified address that no mail can reach, so that it can enter a draw.
pub(crate) async fn verify(cx: &IdentityContext, grant: accounts::Grant, name: &str) -> Result<()> {
    let address = format!("{name}@demo.invalid");
    let email = dibs_domain::account::Email::parse(&address).map_err(|why| why.at("email"))?;
    let mut tx = cx.infra.db.begin().await?;
    accounts::set_email(&mut tx, grant, &email).await?;
    addresses::insert(&mut tx, &[(address, grant.account)]).await?;
    tx.commit().await
}
