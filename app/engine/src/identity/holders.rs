//! Turns the text by which a shop names a customer into a holder.

use dibs_domain::{
    holder::Holder,
    reference,
    refusal::{At, Code, Reason},
    shop::Shop,
    text,
};
use dibs_infra::{Infra, Result};
use dibs_lists::Recipient;

use super::accounts;

/// Reads `email:…`, `phone:…`, `username:…`, `account:…` or `customer:…` as a holder. A username or
/// an account id must belong to an account.
pub(crate) async fn read(infra: &Infra, shop: &Shop, named: &str) -> Result<Holder> {
    let (kind, typed) = named.split_once(':').ok_or(Reason::NotHolder).at("holder")?;
    let kind = kind.trim().to_lowercase();
    if kind == "customer" {
        return Ok(Holder::Customer(text::line(typed, reference::MAX_CHARS).at("holder")?));
    }
    let recipient = Recipient::read(&kind, typed, &shop.country).ok_or(Reason::NotHolder);
    let account = match recipient.at("holder")? {
        Ok(Recipient::Email(address)) => return Ok(Holder::Email(address)),
        Ok(Recipient::Phone(number)) => return Ok(Holder::Phone(number)),
        Ok(Recipient::Customer(id)) => return Ok(Holder::Customer(id)),
        Ok(Recipient::Username(name)) => {
            accounts::named(&mut *infra.db.conn().await?, &[&name]).await?.into_values().next()
        }
        Ok(Recipient::Account(id)) => {
            accounts::open_to_shop(&mut *infra.db.conn().await?, shop.id, &[id]).await?.take(&id)
        }
        Err(_) if kind == "email" => return Err(Reason::NotEmail.at("holder").into()),
        Err(_) if kind == "phone" => return Err(Reason::NotPhone.at("holder").into()),
        Err(_) => None,
    };
    Ok(Holder::Account(account.ok_or(Reason::UnknownAccount).at("holder")?))
}

/// Returns every holder that a text may mean when it does not say its kind. The order is address,
/// phone number, username, customer id.
pub(crate) async fn readings(infra: &Infra, shop: &Shop, typed: &str) -> Result<Vec<Holder>> {
    let mut holders = Vec::new();
    for kind in ["email", "phone", "username", "customer"] {
        match read(infra, shop, &format!("{kind}:{}", typed.trim())).await {
            Err(error) if error.code() == Some(Code::Invalid) => {}
            holder => holders.push(holder?),
        }
    }
    Ok(holders)
}

/// Returns what [`readings`] does, and also the accounts that the shop is shown under such a name.
pub(crate) async fn with_shown_accounts(
    infra: &Infra,
    shop: &Shop,
    typed: &str,
) -> Result<Vec<Holder>> {
    let mut holders = readings(infra, shop, typed).await?;
    let names = Vec::from_iter(holders.iter().filter_map(Holder::name));
    let shown = accounts::shown_as(&mut *infra.db.conn().await?, shop.id, &names).await?;
    holders.extend(shown.into_iter().map(Holder::Account));
    Ok(holders)
}

/// Reads a holder as [`read`] does, but returns `None` for a missing or empty text.
pub(crate) async fn maybe(
    infra: &Infra,
    shop: &Shop,
    named: Option<&str>,
) -> Result<Option<Holder>> {
    match named.and_then(text::filled) {
        Some(named) => read(infra, shop, named).await.map(Some),
        None => Ok(None),
    }
}
