//! A shop's API keys. Only their hashes are stored.

use std::time::Duration;

use dibs_domain::{
    id::{KeyId, ShopId},
    refusal::{Code, Reason},
    staff::Scope,
};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    Engine, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        memo::Memo,
        sql::{Columns, Sql, Utc},
    },
};

const HINT_CHARS: usize = 4;
/// The last use is written down no more often than this.
const USE_GRAIN: SignedDuration = SignedDuration::from_mins(1);

pub type Memory = Memo<[u8; 32], (ShopId, KeyId, Scope)>;

/// This is how long a revoked key can go on working on another node.
pub fn memory() -> Memory {
    Memo::new(Duration::from_secs(2))
}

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
    tx: &mut Conn,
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

pub async fn authenticate(engine: &Engine, key: &str) -> Result<(ShopId, KeyId, Scope)> {
    let hash: [u8; 32] = Sha256::digest(key).into();
    let load = async {
        let select =
            sqlx::query("SELECT * FROM api_keys WHERE key_hash = ? AND revoked_at IS NULL");
        let row = select.bind(&hash[..]).fetch_optional(&mut *engine.db.conn().await?).await?;
        let row = row.ok_or(Code::Unauthenticated.because(Reason::BadKey))?;
        let (found, now) = (from_row(&row)?, engine.now());
        if found.last_used_at.is_none_or(|time| time + USE_GRAIN < now) {
            let update = sqlx::query("UPDATE api_keys SET last_used_at = ? WHERE id = ?");
            update.bind(Utc(now)).bind(found.id.0).execute(&mut *engine.db.conn().await?).await?;
        }
        Ok((ShopId(row.try_get("shop_id")?), found.id, found.scope))
    };
    engine.api_keys.get(hash, load).await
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

pub async fn revoke(tx: &mut Conn, id: KeyId) -> Result<()> {
    let update = sqlx::query("UPDATE api_keys SET revoked_at = UTC_TIMESTAMP(3) WHERE id = ?");
    update.bind(id.0).execute(tx).await?;
    Ok(())
}

/// After a commit that revoked one.
pub fn forget(engine: &Engine) {
    engine.api_keys.forget_all();
}

fn from_row(row: &MySqlRow) -> Result<ApiKey> {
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
