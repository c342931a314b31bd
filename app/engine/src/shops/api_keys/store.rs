//! A shop's API keys. Only their hashes are stored.

use dibs_domain::{
    id::{KeyId, ShopId},
    refusal::Code,
    staff::Scope,
};
use dibs_infra::{
    Page, Paged, Result,
    cache::CacheKey,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};

/// This many of a key's last characters are stored in clear, so that people can tell keys apart.
const HINT_CHARS: usize = 4;

/// Deletes a revoked key once the activity log no longer needs its name.
pub const SWEEP_REVOKED: &str =
    "DELETE FROM api_keys WHERE revoked_at < UTC_TIMESTAMP(3) - INTERVAL 2 YEAR LIMIT ?";

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct ApiKey {
    pub id: KeyId,
    pub name: String,
    pub scope: Scope,
    /// The key's last characters.
    pub hint: String,
    pub created_at: Timestamp,
    /// To the minute.
    pub last_used_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
}

pub async fn insert(
    tx: &mut Tx,
    shop: ShopId,
    id: KeyId,
    (name, scope): (&str, Scope),
    key: &str,
) -> Result<()> {
    let (hash, hint) = (Sha256::digest(key), &key[key.len() - HINT_CHARS..]);
    Sql::new("INSERT INTO api_keys (created_at, id, shop_id, name, scope, key_hash, hint) VALUES (UTC_TIMESTAMP(3),")
        .values([id.0, shop.0])
        .then(",")
        .values([name.as_bytes(), <&str>::from(scope).as_bytes(), &hash[..], hint.as_bytes()])
        .then(")")
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn get(conn: &mut Conn, shop: ShopId, id: KeyId) -> Result<ApiKey> {
    let select = sqlx::query("SELECT * FROM api_keys WHERE shop_id = ? AND id = ?");
    from_row(&select.bind(shop.0).bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?)
}

pub async fn list(conn: &mut Conn, shop: ShopId, page: Page) -> Result<Paged<ApiKey>> {
    let select =
        sqlx::query("SELECT * FROM api_keys WHERE shop_id = ? AND id < ? ORDER BY id DESC LIMIT ?");
    let rows = select.bind(shop.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, from_row, |key| key.id.0)
}

pub async fn revoke(tx: &mut Tx, id: KeyId) -> Result<()> {
    let update = sqlx::query("UPDATE api_keys SET revoked_at = UTC_TIMESTAMP(3) WHERE id = ?");
    update.bind(id.0).execute(&mut **tx).await?;
    tx.invalidate(AllApiKeys);
    Ok(())
}

pub fn from_row(row: &MySqlRow) -> Result<ApiKey> {
    Ok(ApiKey {
        id: KeyId(row.try_get("id")?),
        name: row.try_get("name")?,
        scope: row.word("scope")?,
        hint: row.try_get("hint")?,
        created_at: row.time("created_at")?,
        last_used_at: row.maybe_time("last_used_at")?,
        revoked_at: row.maybe_time("revoked_at")?,
    })
}

/// Names every cached API key. They are cached by their hashes, so revoking one invalidates all.
pub struct AllApiKeys;

impl CacheKey for AllApiKeys {}
