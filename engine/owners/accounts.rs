use std::collections::HashMap;

use dibs_domain::{
    account::{Email, Username},
    id::AccountId,
    refusal::{Code, Reason},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::Row;

use crate::{
    Engine, Result,
    error::inserted,
    mechanisms::{db::Conn, sql::Sql},
};

/// What may be cached of an account, which is never its password hash.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    pub username: String,
    pub email: Option<String>,
    pub is_operator: bool,
}

pub struct Credentials {
    pub account: AccountId,
    pub password_hash: Option<String>,
    pub password_version: u32,
}

pub struct NewAccount {
    pub id: AccountId,
    pub username: Username,
    pub email: Option<Email>,
    pub password_hash: String,
    pub is_operator: bool,
}

pub async fn insert(tx: &mut Conn, account: &NewAccount) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO accounts (id, username, email, password_hash, is_operator, created_at) \
         VALUES (?, ?, ?, ?, ?, UTC_TIMESTAMP(3))",
    )
    .bind(account.id.0)
    .bind(account.username.as_str())
    .bind(account.email.as_ref().map(Email::as_str))
    .bind(&account.password_hash)
    .bind(account.is_operator);
    if inserted(insert.execute(tx).await)? {
        return Ok(());
    }
    Err(Code::Conflict.because(Reason::UsernameTaken).at("username").into())
}

/// Verified accounts with no password, at a domain that can never get mail.
pub async fn insert_rehearsal(tx: &mut Conn, ids: &[AccountId], now: Timestamp) -> Result<()> {
    let rows = ids.iter().map(|id| {
        let email = format!("shopper-{id}@rehearsal.invalid");
        (id.0, format!("shopper-{id}"), email.clone(), email, now)
    });
    Sql::new("INSERT INTO accounts (id, username, email, verified_email, created_at) VALUES ")
        .values(rows)
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn get(engine: &Engine, id: AccountId) -> Result<Account> {
    let load = async {
        let select = sqlx::query_as("SELECT username, email, is_operator FROM accounts WHERE id = ?");
        let row = select.bind(id.0).fetch_optional(&engine.db.pool).await?;
        let (username, email, is_operator) = row.ok_or(Code::Unauthenticated)?;
        Ok(Account { id, username, email, is_operator })
    };
    engine.cache.get(format!("account:{id}"), load).await
}

pub async fn credentials(conn: &mut Conn, username: &Username) -> Result<Option<Credentials>> {
    let select = "SELECT id, password_hash, password_version FROM accounts WHERE username = ?";
    let row = sqlx::query_as(select).bind(username.as_str()).fetch_optional(conn).await?;
    Ok(row.map(|(id, password_hash, password_version)| Credentials {
        account: AccountId(id),
        password_hash,
        password_version,
    }))
}

/// Holds off a change of password until `tx` ends.
pub async fn hold_password_version(tx: &mut Conn, id: AccountId) -> Result<Option<u32>> {
    let select = "SELECT password_version FROM accounts WHERE id = ? LOCK IN SHARE MODE";
    Ok(sqlx::query_scalar(select).bind(id.0).fetch_optional(tx).await?)
}

/// `false` if the password changed since `version`.
pub async fn set_password(tx: &mut Conn, id: AccountId, version: u32, hash: &str) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE accounts SET password_hash = ?, password_version = password_version + 1 \
         WHERE id = ? AND password_version = ?",
    );
    Ok(update.bind(hash).bind(id.0).bind(version).execute(tx).await?.rows_affected() == 1)
}

pub async fn usernames(conn: &mut Conn, ids: &[AccountId]) -> Result<HashMap<AccountId, String>> {
    let select = Sql::new("SELECT id, username FROM accounts WHERE id");
    let rows = select.among(ids.iter().map(|id| id.0)).fetch(conn).await?;
    rows.iter().map(|row| Ok((AccountId(row.try_get(0)?), row.try_get(1)?))).collect()
}
