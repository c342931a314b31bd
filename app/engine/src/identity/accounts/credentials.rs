//! Password hashes and what else signs an account in. None of it is ever cached.

use dibs_domain::{
    account::{Email, Username},
    id::AccountId,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

pub struct Credentials {
    pub account: AccountId,
    /// This is `None` for an account that has no password, or was deleted.
    pub password_hash: Option<String>,
    /// Goes up with each change of password, which voids earlier grants and reset links.
    pub password_version: u32,
    pub is_disabled: bool,
    /// True if it works in any shop, or is an operator.
    pub is_staff: bool,
}

/// The length of the longest number in E.164 form, with its plus sign.
const MAX_PHONE_BYTES: usize = 16;

/// Finds an account's credentials by its username, or by an email address or an E.164 number that
/// is verified and still the account's own.
pub async fn find_credentials(conn: &mut Conn, login: &str) -> Result<Option<Credentials>> {
    let (from, name) = match (Username::parse(login), Email::parse(login)) {
        (Ok(username), _) => ("accounts a WHERE a.username = ", username.as_str().to_owned()),
        (_, Ok(email)) => (
            "verified_emails v JOIN accounts a ON a.id = v.account_id AND a.email = v.email WHERE v.email = ",
            email.as_str().to_owned(),
        ),
        _ if login.starts_with('+') && login.len() <= MAX_PHONE_BYTES => (
            "verified_phones v JOIN accounts a ON a.id = v.account_id AND a.phone = v.phone WHERE v.phone = ",
            login.to_owned(),
        ),
        _ => return Ok(None),
    };
    let select = Sql::new(
        "SELECT a.id, password_hash, password_version, is_disabled, \
         is_operator OR EXISTS (SELECT 1 FROM staff s WHERE s.account_id = a.id) AS is_staff FROM ",
    );
    let rows = select.then(from).value(name.as_str()).fetch(conn).await?;
    let Some(row) = rows.first() else { return Ok(None) };
    Ok(Some(Credentials {
        account: AccountId(row.number("id")?),
        password_hash: row.maybe_text("password_hash")?.map(str::to_owned),
        password_version: row.number("password_version")?,
        is_disabled: row.number::<u32>("is_disabled")? > 0,
        is_staff: row.number::<u32>("is_staff")? > 0,
    }))
}

/// Stores whether a sign-in must pass a second factor, deferred.
pub fn set_has_second_factor(tx: &mut Tx, id: AccountId, has_one: bool) {
    let update = Sql::new("UPDATE accounts SET has_second_factor = ").value(has_one);
    update.then(" WHERE id = ").value(id.0).defer(tx);
}

/// Stores a new hash, and forgets a pending address, which whoever knew the old password may have
/// given. Returns `false`, and stores nothing, if the password has changed since `version`.
pub async fn set_password(tx: &mut Tx, id: AccountId, version: u32, hash: &str) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE accounts SET password_hash = ?, password_version = password_version + 1, \
         pending_email = NULL WHERE id = ? AND password_version = ?",
    );
    Ok(update.bind(hash).bind(id.0).bind(version).execute(&mut **tx).await?.rows_affected() == 1)
}
