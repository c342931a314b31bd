//! Resolves the people that a list names to holders.

use dibs_domain::holder::Holder;
use dibs_infra::{Result, db::Conn};
use dibs_lists::{Recipient, Row};

use crate::identity::accounts;

/// Returns, for each row, its holder or the code of its failure.
pub async fn holders(conn: &mut Conn, rows: &[Row]) -> Result<Vec<Result<Holder, &'static str>>> {
    let (mut names, mut ids) = (Vec::new(), Vec::new());
    for recipient in rows.iter().flat_map(|row| &row.recipient) {
        match recipient {
            Recipient::Username(name) => names.push(name.as_str()),
            Recipient::Account(id) => ids.push(*id),
            Recipient::Email(_) | Recipient::Phone(_) => {}
        }
    }
    let (by_name, by_id) =
        (accounts::named(conn, &names).await?, accounts::usernames(conn, &ids).await?);
    let holder = |row: &Row| {
        let account = match row.recipient.as_ref().map_err(|fault| fault.code())? {
            Recipient::Email(address) => return Ok(Holder::Email(address.clone())),
            Recipient::Phone(number) => return Ok(Holder::Phone(number.clone())),
            Recipient::Username(name) => by_name.get(name),
            Recipient::Account(id) => by_id.contains_key(id).then_some(id),
        };
        account.copied().map(Holder::Account).ok_or("unknown_account")
    };
    Ok(rows.iter().map(holder).collect())
}
