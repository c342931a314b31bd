//! Shows an account's sessions to its owner, who may end any of them.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Error, Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::Row;
use utoipa::ToSchema;

use super::{
    lifecycle, lifetimes,
    opening::MAX_PER_ACCOUNT,
    store::{self, SessionId},
};
use crate::{
    columns::DomainColumns,
    identity::{IdentityContext, accounts},
};

#[derive(Serialize, ToSchema)]
pub struct SessionDetails {
    /// Names the session in order to end it. It cannot be used to sign in.
    pub id: String,
    /// Such as `Chrome`, or null if it is not known.
    pub browser: Option<String>,
    /// Such as `Android`, or null if it is not known.
    pub platform: Option<String>,
    pub began_at: Timestamp,
    /// This can be more than an hour behind.
    pub last_seen_at: Timestamp,
    /// True for the session that asks.
    pub current: bool,
}

/// Lists the account's live sessions: the `current` one, and then the others from the newest.
#[boxed]
pub async fn list(
    cx: &IdentityContext,
    account: AccountId,
    current: Option<SessionId>,
) -> Result<Vec<SessionDetails>> {
    details(&mut *cx.infra.db.conn().await?, account, current, cx.infra.now()).await
}

/// Does what [`list`] does, on the caller's connection.
pub async fn details(
    conn: &mut Conn,
    account: AccountId,
    current: Option<SessionId>,
    now: Timestamp,
) -> Result<Vec<SessionDetails>> {
    let select = Sql::new(
        "SELECT id, kind, shop_id, expires_at, browser, platform, seen_at FROM sessions \
         WHERE account_id = ",
    );
    let select = select.value(account.0).then(" AND expires_at > ").value(now);
    let select = select.then(" ORDER BY id <=> ").value(current).then(" DESC, expires_at DESC");
    let mut found = Vec::new();
    for row in select.then(" LIMIT ").value(MAX_PER_ACCOUNT).fetch(conn).await? {
        let id: SessionId = row.try_get::<&[u8], _>("id")?.try_into().map_err(Error::failed)?;
        let began_at = row.time("expires_at")? - lifetimes::of(row.account_kind()?);
        let is_current = current == Some(id);
        let seen_at = if is_current { Some(now) } else { row.maybe_time("seen_at")? };
        found.push(SessionDetails {
            id: public_id(&id),
            browser: row.maybe_text("browser")?.map(str::to_owned),
            platform: row.maybe_text("platform")?.map(str::to_owned),
            began_at,
            last_seen_at: seen_at.unwrap_or(began_at),
            current: is_current,
        });
    }
    Ok(found)
}

/// Ends the account's session that [`list`] showed with this id, if there still is one.
#[boxed]
pub async fn end_listed(cx: &IdentityContext, account: AccountId, listed: &str) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    let mut ids = store::of_accounts(&mut tx, &[account]).await?;
    ids.retain(|id| public_id(id) == listed);
    store::revoke(&mut tx, &ids);
    tx.commit().await
}

/// Ends every session of the account but `keep`.
#[boxed]
pub async fn end_all_but(
    cx: &IdentityContext,
    account: AccountId,
    keep: Option<SessionId>,
) -> Result<()> {
    let mut tx = cx.infra.db.begin().await?;
    accounts::lock(&mut tx, account).await?;
    lifecycle::end_others(&mut tx, account, keep).await?;
    tx.commit().await
}

fn public_id(id: &SessionId) -> String {
    hex::encode(&Sha256::digest(id)[..8])
}
