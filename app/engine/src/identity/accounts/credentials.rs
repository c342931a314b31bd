//! Password hashes and what else signs an account in. None of it is ever cached.

use dibs_domain::{
    account::{Email, Username},
    id::AccountId,
};
use dibs_infra::{
    Result,
    db::{Conn, Tx},
};

pub struct Credentials {
    pub account: AccountId,
    /// This is `None` for an account that was deleted, or made for a load rehearsal.
    pub password_hash: Option<String>,
    /// Goes up with each change of password, which voids earlier grants and reset links.
    pub password_version: u32,
    pub is_disabled: bool,
}

/// Finds an account's credentials by its username, or by an email address that is verified and
/// still the account's own.
pub async fn find_credentials(conn: &mut Conn, login: &str) -> Result<Option<Credentials>> {
    let select = match (Username::parse(login), Email::parse(login)) {
        (Ok(username), _) => sqlx::query_as(
            "SELECT id, password_hash, password_version, is_disabled FROM accounts WHERE username = ?",
        )
        .bind(username.as_str().to_owned()),
        (_, Ok(email)) => sqlx::query_as(
            "SELECT id, password_hash, password_version, is_disabled FROM verified_emails v \
             JOIN accounts ON id = account_id AND accounts.email = v.email WHERE v.email = ?",
        )
        .bind(email.as_str().as_bytes().to_vec()),
        _ => return Ok(None),
    };
    let row = select.fetch_optional(conn).await?;
    Ok(row.map(|(id, password_hash, password_version, is_disabled)| Credentials {
        is_disabled,
        account: AccountId(id),
        password_hash,
        password_version,
    }))
}

/// Reads the password's version under a shared lock, which holds off a change of password until
/// `tx` ends. Returns `None` if the account is disabled or missing.
pub async fn hold_password_version(tx: &mut Tx, id: AccountId) -> Result<Option<u32>> {
    let select =
        "SELECT password_version FROM accounts WHERE id = ? AND NOT is_disabled LOCK IN SHARE MODE";
    Ok(sqlx::query_scalar(select).bind(id.0).fetch_optional(&mut **tx).await?)
}

/// Stores a new hash. Returns `false`, and stores nothing, if the password has changed since
/// `version`.
pub async fn set_password(tx: &mut Tx, id: AccountId, version: u32, hash: &str) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE accounts SET password_hash = ?, password_version = password_version + 1 \
         WHERE id = ? AND password_version = ?",
    );
    Ok(update.bind(hash).bind(id.0).bind(version).execute(&mut **tx).await?.rows_affected() == 1)
}
