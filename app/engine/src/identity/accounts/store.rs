//! The `accounts` table.

use dibs_domain::{
    account::{AccountKind, Email, GUEST_NAME, Username},
    id::AccountId,
    refusal::{Code, Reason},
};
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{Columns, Conn, Tx},
    inserted,
    sql::Sql,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::Row;

use super::grant::Grant;
use crate::columns::DomainColumns;

/// The part of an account that may be cached, which never includes its password hash.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    pub kind: AccountKind,
    pub username: String,
    pub email: Option<String>,
    pub is_email_verified: bool,
    /// The address that will replace a verified one, once it is verified itself.
    pub pending_email: Option<String>,
    /// Its verified phone number.
    pub phone: Option<String>,
    /// The shop's own id for the person, if the account is a shop's customer.
    pub customer: Option<String>,
    pub has_password: bool,
    pub is_operator: bool,
    /// True if it is on any shop's staff. This only chooses what menus show: each shop checks its
    /// own staff.
    pub has_shops: bool,
}

impl Account {
    /// Returns what to call the person: the username that they chose, or else their address, number
    /// or customer id. A guest has none.
    pub fn name(&self) -> Option<&str> {
        match self.kind {
            AccountKind::Guest => None,
            AccountKind::Customer(_) => self.customer.as_deref(),
            AccountKind::Full if self.has_chosen_username() => Some(&self.username),
            AccountKind::Full => {
                let email = self.email.as_deref().filter(|_| self.is_email_verified);
                email.or(self.phone.as_deref()).or(Some(&self.username))
            }
        }
    }

    /// Returns [`Self::name`], or [`GUEST_NAME`] for a guest.
    pub fn into_name(self) -> String {
        self.name().unwrap_or(GUEST_NAME).to_owned()
    }

    /// False if Dibs made the username up, so that it means nothing to anyone.
    pub fn has_chosen_username(&self) -> bool {
        self.kind == AccountKind::Full && !self.username.starts_with(&made_up_prefix(self.id))
    }

    pub fn verified_email(self) -> Option<String> {
        self.email.filter(|_| self.is_email_verified)
    }
}

/// Returns how a username that is made up for a full account starts. `ACCOUNT_NAME` knows it too.
pub fn made_up_prefix(id: AccountId) -> String {
    format!("user-{id}-")
}

pub struct NewAccount {
    pub id: AccountId,
    pub username: Username,
    pub email: Option<Email>,
    pub password_hash: String,
    pub is_operator: bool,
}

pub async fn insert(tx: &mut Tx, account: &NewAccount) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO accounts (id, username, email, password_hash, is_operator, created_at) \
         VALUES (?, ?, ?, ?, ?, UTC_TIMESTAMP(3))",
    )
    .bind(account.id.0)
    .bind(account.username.as_str())
    .bind(account.email.as_ref().map(Email::as_str))
    .bind(&account.password_hash)
    .bind(account.is_operator);
    if inserted(insert.execute(&mut **tx).await)? {
        return Ok(());
    }
    Err(Code::Conflict.because(Reason::UsernameTaken).at("username").into())
}

/// Inserts accounts that have no password, for a load rehearsal. Each comes with its email address.
pub async fn insert_rehearsal(
    tx: &mut Tx,
    usernames: &[String],
    accounts: &[(String, AccountId)],
    now: Timestamp,
) -> Result<()> {
    let rows = usernames.iter().zip(accounts).map(|(name, (email, id))| (id.0, name, email, now));
    let insert = Sql::new("INSERT INTO accounts (id, username, email, created_at) VALUES ");
    insert.values(rows).execute(tx).await?;
    Ok(())
}

/// Reads an account from MySQL, bypassing the cache. A missing one is `unauthenticated`.
pub async fn fresh(conn: &mut Conn, id: AccountId) -> Result<Account> {
    let select = sqlx::query(
        "SELECT username, email, pending_email, phone, kind, shop_id, customer, is_operator, \
         password_hash IS NOT NULL AS has_password, \
         EXISTS (SELECT 1 FROM staff WHERE account_id = id) AS has_shops, \
         EXISTS (SELECT 1 FROM verified_emails v WHERE account_id = id AND v.email = accounts.email) AS is_verified \
         FROM accounts WHERE id = ?",
    );
    let row = select.bind(id.0).fetch_optional(conn).await?.ok_or(Code::Unauthenticated)?;
    Ok(Account {
        id,
        kind: row.account_kind()?,
        username: row.try_get("username")?,
        email: row.try_get("email")?,
        is_email_verified: row.try_get("is_verified")?,
        pending_email: row.try_get("pending_email")?,
        phone: row.try_get("phone")?,
        customer: row.maybe_text("customer")?.map(str::to_owned),
        has_password: row.try_get("has_password")?,
        is_operator: row.try_get("is_operator")?,
        has_shops: row.try_get("has_shops")?,
    })
}

/// Stores an account's address. Returns `false`, and stores nothing, if the password has changed
/// since `grant` was given.
pub async fn set_email(tx: &mut Tx, grant: Grant, email: &Email) -> Result<bool> {
    let update = sqlx::query("UPDATE accounts SET email = ? WHERE id = ? AND password_version = ?");
    let update = update.bind(email.as_str()).bind(grant.account.0).bind(grant.password_version);
    tx.invalidate(AccountKey(grant.account));
    Ok(update.execute(&mut **tx).await?.rows_affected() == 1)
}

pub async fn set_disabled(tx: &mut Tx, id: AccountId, is_disabled: bool) -> Result<()> {
    let update = sqlx::query("UPDATE accounts SET is_disabled = ? WHERE id = ?");
    update.bind(is_disabled).bind(id.0).execute(&mut **tx).await?;
    tx.invalidate(AccountKey(id));
    Ok(())
}

pub async fn make_operator(tx: &mut Tx, id: AccountId) -> Result<()> {
    sqlx::query("UPDATE accounts SET is_operator = TRUE WHERE id = ?")
        .bind(id.0)
        .execute(&mut **tx)
        .await?;
    tx.invalidate(AccountKey(id));
    Ok(())
}

/// Blanks and disables an account, and gives it a name that nobody can type. The row stays, since
/// coupons and orders refer to it.
pub async fn erase(tx: &mut Tx, id: AccountId) -> Result<()> {
    let update = sqlx::query(
        "UPDATE accounts SET username = CONCAT('(deleted ', id, ')'), email = NULL, password_hash = NULL, \
         pending_email = NULL, phone = NULL, customer = NULL, \
         password_version = password_version + 1, is_operator = FALSE, is_disabled = TRUE WHERE id = ?",
    );
    update.bind(id.0).execute(&mut **tx).await?;
    tx.invalidate(AccountKey(id));
    Ok(())
}

/// Keeps an account from being erased until the transaction ends. Returns `false` if it has been
/// erased already.
pub async fn hold_unless_erased(tx: &mut Tx, id: AccountId) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM accounts WHERE id = ? AND username <> CONCAT('(deleted ', id, ')') LOCK IN SHARE MODE",
    );
    Ok(select.bind(id.0).fetch_optional(&mut **tx).await?.is_some())
}

pub async fn disabled_among(conn: &mut Conn, ids: &[AccountId]) -> Result<Vec<AccountId>> {
    let select = Sql::new("SELECT id FROM accounts WHERE is_disabled AND id");
    let rows = select.among(ids.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok(AccountId(row.try_get(0)?))).collect()
}

/// Returns up to 20 operators' addresses. They need not be verified, since operators are trusted.
pub async fn operators_emails(conn: &mut Conn) -> Result<Vec<String>> {
    let select =
        "SELECT email FROM accounts WHERE is_operator = TRUE AND email IS NOT NULL LIMIT 20";
    Ok(sqlx::query_scalar(select).fetch_all(conn).await?)
}

/// The key of an account's entry in Redis. The entry holds the account's row, whether its address
/// is verified, and whether it works in any shop, so a change to any of these must invalidate it.
pub struct AccountKey(pub AccountId);

impl CacheKey for AccountKey {
    fn redis_name(&self) -> Option<String> {
        Some(format!("account:{}", self.0))
    }
}
