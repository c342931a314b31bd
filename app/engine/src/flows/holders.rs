//! From the way a shop names a customer to a holder.

use dibs_domain::{
    holder::Holder,
    reference,
    refusal::{At, Reason},
    shop::Shop,
    text,
};
use dibs_lists::Recipient;

use crate::{Engine, Result, owners::accounts};

/// Reads `email:…`, `phone:…`, `username:…`, `account:…` or `customer:…`.
pub async fn read(engine: &Engine, shop: &Shop, named: &str) -> Result<Holder> {
    let (kind, typed) = named.split_once(':').ok_or(Reason::NotHolder).at("holder")?;
    let kind = kind.trim().to_lowercase();
    if kind == "customer" {
        return Ok(Holder::Customer(text::line(typed, reference::MAX_CHARS).at("holder")?));
    }
    let recipient = Recipient::read(&kind, typed, &shop.country).ok_or(Reason::NotHolder);
    let account = match recipient.at("holder")? {
        Ok(Recipient::Email(address)) => return Ok(Holder::Email(address)),
        Ok(Recipient::Phone(number)) => return Ok(Holder::Phone(number)),
        Ok(Recipient::Username(name)) => {
            accounts::named(&mut *engine.db.conn().await?, &[&name]).await?.into_values().next()
        }
        Ok(Recipient::Account(id)) => {
            accounts::usernames(&mut *engine.db.conn().await?, &[id]).await?.into_keys().next()
        }
        Err(_) if kind == "email" => return Err(Reason::NotEmail.at("holder").into()),
        Err(_) if kind == "phone" => return Err(Reason::NotPhone.at("holder").into()),
        Err(_) => None,
    };
    Ok(Holder::Account(account.ok_or(Reason::UnknownAccount).at("holder")?))
}

/// As [`read`], where an empty text is nobody.
pub async fn maybe(engine: &Engine, shop: &Shop, named: Option<&str>) -> Result<Option<Holder>> {
    match named.and_then(text::filled) {
        Some(named) => read(engine, shop, named).await.map(Some),
        None => Ok(None),
    }
}
