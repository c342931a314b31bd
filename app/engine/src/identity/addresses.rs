//! Which account has verified which email address or phone number.

use std::collections::{BTreeSet, HashMap};

use dibs_domain::{
    contact::Contact,
    holder::Holder,
    id::AccountId,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

use super::{
    accounts::AccountKey, links, mailbox_accounts::MailboxAccounts, mailboxes, wallet_jobs,
};
use crate::{columns::DomainColumns, quotas};

/// The account that has verified an address or a number.
struct Owner {
    account: AccountId,
    /// False for an address that the account has replaced, which the first release kept verified.
    is_current: bool,
}

/// Records that each account has verified its address or number, with the mailboxes, and queues one
/// job that fills their wallets. An address that is only a former one of another account is taken
/// from it.
///
/// If one is another account's current address or number, this refuses with `conflict` because
/// [`Reason::EmailTaken`], and the caller must not commit. It waits for a transaction that is
/// verifying the same one, and then refuses so too. A caller that found it free can try again.
/// A mailbox that has too many accounts is a `conflict` as well.
pub(crate) async fn verify_all(tx: &mut Tx, verified: &[(Contact, AccountId)]) -> Result<()> {
    if verified.is_empty() {
        return Ok(());
    }
    insert_or_lock(tx, verified);
    let contacts = Vec::from_iter(verified.iter().map(|(contact, _)| contact));
    let mut found = find(tx, &contacts).await?;
    for (contact, account) in verified {
        tx.invalidate(AccountKey(*account));
        let Some(owner) = found.get_mut(contact).filter(|owner| owner.account != *account) else {
            continue;
        };
        if owner.is_current {
            return Err(Code::Conflict.because(Reason::EmailTaken).into());
        }
        // The row is locked, so it is still that account's.
        delete(owner.account, contact).defer(tx);
        note_released(tx, owner.account, contact);
        insert_or_lock(tx, &[(contact.clone(), *account)]);
        *owner = Owner { account: *account, is_current: true };
    }
    let holders =
        Vec::from_iter(verified.iter().map(|(to, id)| (to.clone(), Holder::Account(*id))));
    let sharing = mailboxes::lock(tx, &holders).await?;
    if !sharing.is_empty() {
        let mut known = MailboxAccounts::read(tx, &contacts).await?;
        for (contact, account) in verified {
            known.admit(contact, *account).map_err(|reason| Code::Conflict.because(reason))?;
        }
    }
    sharing.save(tx);
    wallet_jobs::fill_later(tx, verified.iter().map(|(_, id)| *id))
}

/// Stores addresses as verified, for accounts that this transaction made for a rehearsal. It
/// invalidates no cache and fills no wallet.
pub(super) async fn insert(tx: &mut Tx, addresses: &[(String, AccountId)]) -> Result<()> {
    let verified =
        Vec::from_iter(addresses.iter().map(|(email, id)| (Contact::Email(email.clone()), *id)));
    insert_or_lock(tx, &verified);
    let holders = Vec::from_iter(verified.into_iter().map(|(to, id)| (to, Holder::Account(id))));
    mailboxes::record(tx, &holders).await
}

/// Inserts the rows that are missing and locks the others, in deferred statements. The rows are
/// sorted, so that two batches cannot deadlock.
fn insert_or_lock(tx: &mut Tx, verified: &[(Contact, AccountId)]) {
    let (mut emails, mut phones) = (BTreeSet::new(), BTreeSet::new());
    for (contact, account) in verified {
        match contact {
            Contact::Email(address) => emails.insert((address, account.0)),
            Contact::Phone(number) => phones.insert((number, account.0)),
        };
    }
    let keep = " ON DUPLICATE KEY UPDATE account_id = account_id";
    Sql::defer_insert(tx, "INSERT INTO verified_emails (email, account_id) VALUES ", emails, keep);
    Sql::defer_insert(tx, "INSERT INTO verified_phones (phone, account_id) VALUES ", phones, keep);
}

/// Returns the account that each address or number reaches. One that is unverified, or that its
/// account has replaced, is left out.
pub(crate) async fn current_owners(
    conn: &mut Conn,
    contacts: &[&Contact],
) -> Result<HashMap<Contact, AccountId>> {
    let current = find(conn, contacts).await?.into_iter().filter(|(_, owner)| owner.is_current);
    Ok(current.map(|(contact, owner)| (contact, owner.account)).collect())
}

async fn find(conn: &mut Conn, contacts: &[&Contact]) -> Result<HashMap<Contact, Owner>> {
    let (mut emails, mut phones) = (Vec::new(), Vec::new());
    for contact in contacts {
        match contact {
            Contact::Email(address) => emails.push(address),
            Contact::Phone(number) => phones.push(number),
        }
    }
    let select = Sql::new(
        "SELECT CONCAT('email:', v.email) AS holder, account_id, a.email <=> v.email AS is_current \
         FROM verified_emails v STRAIGHT_JOIN accounts a ON a.id = account_id WHERE v.email",
    )
    .among(emails)
    .then(
        "; SELECT CONCAT('phone:', v.phone) AS holder, account_id, a.phone <=> v.phone AS is_current \
         FROM verified_phones v STRAIGHT_JOIN accounts a ON a.id = account_id WHERE v.phone",
    )
    .among(phones);
    let mut found = HashMap::new();
    for row in select.fetch(conn).await? {
        let is_current = row.number::<u32>("is_current")? > 0;
        let owner = Owner { account: row.number("account_id")?, is_current };
        found.extend(row.holder("holder")?.contact().map(|contact| (contact, owner)));
    }
    Ok(found)
}

/// Returns the account that has verified each address, even if it has replaced it since.
pub(crate) async fn owners(conn: &mut Conn, emails: &[&str]) -> Result<HashMap<String, AccountId>> {
    let select =
        Sql::new("SELECT email, account_id FROM verified_emails WHERE email").among(emails);
    let rows = select.fetch(conn).await?;
    rows.iter().map(|row| Ok((row.text("email")?.to_owned(), AccountId(row.try_get(1)?)))).collect()
}

/// Returns every address that an account has verified and not released.
pub(crate) async fn of_account(conn: &mut Conn, account: AccountId) -> Result<Vec<String>> {
    let select = sqlx::query("SELECT email FROM verified_emails WHERE account_id = ?");
    let rows = select.bind(account.0).fetch_all(conn).await?;
    rows.iter().map(|row| Ok(row.text("email")?.to_owned())).collect()
}

/// Returns the addresses that an account has replaced but not released, as the first release left them.
pub(crate) async fn former_emails(conn: &mut Conn, account: AccountId) -> Result<Vec<String>> {
    let select = sqlx::query(
        "SELECT v.email FROM verified_emails v JOIN accounts a ON a.id = account_id \
         WHERE account_id = ? AND NOT a.email <=> v.email ORDER BY v.email",
    );
    let rows = select.bind(account.0).fetch_all(conn).await?;
    rows.iter().map(|row| Ok(row.text("email")?.to_owned())).collect()
}

/// Frees an address or a number for another account, if this one has verified it. What was sent to
/// it until now stays in the account's wallet, and counts towards its limits.
pub(crate) async fn release(tx: &mut Tx, account: AccountId, contact: &Contact) -> Result<()> {
    if delete(account, contact).execute(tx).await?.rows_affected() > 0 {
        note_released(tx, account, contact);
    }
    Ok(())
}

fn delete(account: AccountId, contact: &Contact) -> Sql {
    let delete = Sql::new(match contact {
        Contact::Email(_) => "DELETE FROM verified_emails WHERE email = ",
        Contact::Phone(_) => "DELETE FROM verified_phones WHERE phone = ",
    });
    delete.value(contact.as_str()).then(" AND account_id = ").value(account.0)
}

fn note_released(tx: &mut Tx, account: AccountId, contact: &Contact) {
    tx.invalidate(AccountKey(account));
    links::add_released(tx, account, contact);
}

/// Forgets all of an account's addresses and numbers, so that another account may verify them. Only
/// their mailboxes' hashes stay.
pub(super) async fn release_all(tx: &mut Tx, account: AccountId) -> Result<()> {
    for delete in [
        "DELETE FROM verified_emails WHERE account_id = ?",
        "DELETE FROM verified_phones WHERE account_id = ?",
    ] {
        sqlx::query(delete).bind(account.0).execute(&mut **tx).await?;
    }
    links::forget_released(tx, account);
    Ok(())
}

/// Makes each guest's wins those of the account that it is paired with, and queues the job that moves
/// them. The caller has retired the guests in this transaction, and must not commit if an account has
/// too many guests: that is a `conflict`, and leaves each guest with all that it has.
pub(crate) async fn join_guests(tx: &mut Tx, joins: &[(AccountId, AccountId)]) -> Result<()> {
    if joins.is_empty() {
        return Ok(());
    }
    let accounts = BTreeSet::from_iter(joins.iter().map(|(_, account)| account.0));
    let mut usage = quotas::GUESTS.count_all(tx, &accounts).await?;
    for (guest, account) in joins {
        usage.add_one(account.0).map_err(|reason| Code::Conflict.because(reason))?;
        links::add_guest(tx, *guest, *account);
    }
    wallet_jobs::fill_later(tx, accounts.into_iter().map(AccountId))
}
