//! The rows of `accounts` for which nobody chose a username or a password: guests, shops' customers,
//! and the accounts that a code makes.

use dibs_domain::{
    account::AccountKind,
    contact::Contact,
    id::{AccountId, ShopId},
};
use dibs_infra::{Result, db::Tx, sql::Sql};
use jiff::Timestamp;

use super::store::{AccountKey, made_up_prefix};
use crate::identity::sessions;

/// Makes up a full account's username. It is a valid one, so that it works wherever a username
/// does. Its random end keeps anyone from registering it first.
fn made_up_username(id: AccountId) -> String {
    format!("{}{:012x}", made_up_prefix(id), rand::random::<u64>() >> 16)
}

/// Splits a contact into the values of the columns `email` and `phone`.
fn columns(contact: &Contact) -> (Option<&str>, Option<&str>) {
    match contact {
        Contact::Email(address) => (Some(address), None),
        Contact::Phone(number) => (None, Some(number)),
    }
}

/// Inserts full accounts that have only an address or a number. The caller records those as
/// verified.
pub async fn insert_passwordless(
    tx: &mut Tx,
    accounts: &[(AccountId, Contact)],
    now: Timestamp,
) -> Result<()> {
    let rows = Vec::from_iter(accounts.iter().map(|(id, contact)| {
        let (email, phone) = columns(contact);
        (id.0, made_up_username(*id), email, phone, now)
    }));
    let head = "INSERT INTO accounts (id, username, email, phone, created_at) VALUES ";
    Sql::insert(tx, head, rows, "").await
}

/// Inserts guests, deferred. Nobody can type their usernames, which rise with their ids, so every
/// index grows at its end.
pub fn insert_guests(tx: &mut Tx, ids: &[AccountId], now: Timestamp) {
    let rows = ids.iter().map(|id| (id.0, format!("(guest {id})"), AccountKind::Guest.name(), now));
    Sql::defer_insert(
        tx,
        "INSERT INTO accounts (id, username, kind, created_at) VALUES ",
        rows,
        "",
    );
}

/// Inserts the accounts of shops' customers, deferred. Each comes with the shop's own id for them.
pub fn insert_customers(tx: &mut Tx, customers: &[(AccountId, ShopId, String)], now: Timestamp) {
    let rows = customers.iter().map(|(id, shop, customer)| {
        let kind = AccountKind::Customer(*shop).name();
        (id.0, format!("(customer {id})"), kind, shop.0, customer, now)
    });
    let head = "INSERT INTO accounts (id, username, kind, shop_id, customer, created_at) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}

/// Makes a guest a full account with this address or number, and ends its sessions. Returns `false`,
/// and changes nothing, if it is no longer a live guest.
pub async fn promote_guest(tx: &mut Tx, guest: AccountId, contact: &Contact) -> Result<bool> {
    let (email, phone) = columns(contact);
    let update = Sql::new("UPDATE accounts SET kind = 'full', username = ")
        .value(made_up_username(guest))
        .then(", email = ")
        .value(email)
        .then(", phone = ")
        .value(phone);
    end_guest(tx, guest, update).await
}

/// Disables a guest whose wins go to another account, and ends its sessions. Its row stays, since
/// they refer to it. Returns `false`, and changes nothing, if it is no longer a live guest.
pub async fn retire_guest(tx: &mut Tx, guest: AccountId) -> Result<bool> {
    end_guest(tx, guest, Sql::new("UPDATE accounts SET is_disabled = TRUE")).await
}

/// Runs `update` on a guest if it is live, and then ends its sessions.
async fn end_guest(tx: &mut Tx, guest: AccountId, update: Sql) -> Result<bool> {
    let update = update.then(" WHERE kind = 'guest' AND NOT is_disabled AND id = ").value(guest.0);
    if update.execute(tx).await?.rows_affected() == 0 {
        return Ok(false);
    }
    tx.invalidate(AccountKey(guest));
    sessions::end_all(tx, guest).await.map(|()| true)
}

/// Deletes guests that have nothing, deferred.
pub fn delete_guests(tx: &mut Tx, ids: &[AccountId]) {
    Sql::new("DELETE FROM accounts WHERE id").among(ids.iter().map(|id| id.0)).defer(tx);
}

/// Stores an account's address or number. An address also ends the wait for a pending one.
pub async fn set_contact(tx: &mut Tx, account: AccountId, contact: &Contact) -> Result<()> {
    let update = sqlx::query(match contact {
        Contact::Email(_) => "UPDATE accounts SET email = ?, pending_email = NULL WHERE id = ?",
        Contact::Phone(_) => "UPDATE accounts SET phone = ? WHERE id = ?",
    });
    update.bind(contact.as_str()).bind(account.0).execute(&mut **tx).await?;
    tx.invalidate(AccountKey(account));
    Ok(())
}

/// Removes an account's address or number, if it still is this one.
pub async fn clear_contact(tx: &mut Tx, account: AccountId, contact: &Contact) -> Result<()> {
    let update = sqlx::query(match contact {
        Contact::Email(_) => "UPDATE accounts SET email = NULL WHERE email = ? AND id = ?",
        Contact::Phone(_) => "UPDATE accounts SET phone = NULL WHERE phone = ? AND id = ?",
    });
    update.bind(contact.as_str()).bind(account.0).execute(&mut **tx).await?;
    tx.invalidate(AccountKey(account));
    Ok(())
}
