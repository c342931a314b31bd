//! Resolves the people that a list names to holders.

use dibs_domain::{holder::Holder, id::ShopId};
use dibs_infra::{Result, db::Conn};
use dibs_lists::{Recipient, Row};

use crate::identity::accounts;

/// Returns, for each row, its holder or the code of its failure.
pub async fn holders(
    conn: &mut Conn,
    shop: ShopId,
    rows: &[Row],
) -> Result<Vec<Result<Holder, &'static str>>> {
    let (mut names, mut ids) = (Vec::new(), Vec::new());
    for recipient in rows.iter().flat_map(|row| &row.recipient) {
        match recipient {
            Recipient::Username(name) => names.push(name.as_str()),
            Recipient::Account(id) => ids.push(*id),
            Recipient::Email(_) | Recipient::Phone(_) | Recipient::Customer(_) => {}
        }
    }
    let (by_name, by_id) =
        (accounts::named(conn, &names).await?, accounts::open_to_shop(conn, shop, &ids).await?);
    let holder = |row: &Row| {
        let account = match row.recipient.as_ref().map_err(|fault| fault.code())? {
            Recipient::Email(address) => return Ok(Holder::Email(address.clone())),
            Recipient::Phone(number) => return Ok(Holder::Phone(number.clone())),
            Recipient::Customer(id) => return Ok(Holder::Customer(id.clone())),
            Recipient::Username(name) => by_name.get(name),
            Recipient::Account(id) => by_id.contains(id).then_some(id),
        };
        account.copied().map(Holder::Account).ok_or("unknown_account")
    };
    Ok(rows.iter().map(holder).collect())
}

/// Marks the rows whose username or id no account has, for the preview. Delivery looks again, since
/// the account may be made in between.
pub async fn mark_unknown_accounts(conn: &mut Conn, shop: ShopId, rows: &mut [Row]) -> Result<()> {
    let names_account =
        |row: &Row| matches!(row.recipient, Ok(Recipient::Username(_) | Recipient::Account(_)));
    if rows.iter().any(names_account) {
        for (holder, row) in holders(conn, shop, rows).await?.into_iter().zip(rows) {
            row.is_unknown_account = row.recipient.is_ok() && holder.is_err();
        }
    }
    Ok(())
}
