//! Finds accounts for the operator.

use dibs_domain::{account::Username, contact::Contact, id::AccountId};
use dibs_infra::{Result, db::Conn};

use super::credentials::find_credentials;
use crate::identity::contacts;

/// Returns up to `limit` accounts whose usernames start so, or else the one that has this verified
/// address or number. Each look-up uses an index, since there may be millions of accounts. Guests,
/// shops' customers and deleted accounts have names that nobody can type, and are not found.
pub async fn search(conn: &mut Conn, typed: &str, limit: u32) -> Result<Vec<AccountId>> {
    let Ok(start) = Username::parse(typed) else {
        let contact = contacts::read(typed, "").ok();
        let found = find_credentials(conn, contact.as_ref().map_or(typed, Contact::as_str)).await?;
        return Ok(Vec::from_iter(found.map(|it| it.account)));
    };
    let select = sqlx::query_scalar(
        "SELECT id FROM accounts WHERE username LIKE ? ESCAPE '!' ORDER BY username LIMIT ?",
    );
    let select = select.bind(format!("{}%", start.as_str().replace('_', "!_")));
    let ids: Vec<u64> = select.bind(limit).fetch_all(conn).await?;
    Ok(ids.into_iter().map(AccountId).collect())
}
