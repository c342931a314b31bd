//! Creates, lists, revokes and checks a shop's API keys.

use std::sync::Arc;

use dibs_domain::{
    holder::Actor,
    id::{KeyId, ShopId},
    name,
    refusal::{At, Code, Reason},
    shop::{MAX_NAME_CHARS, Shop},
    staff::{Permission, Scope},
};
use dibs_infra::{Page, Paged, Result, boxed, db::Utc, idempotency};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::Row;

use super::store::{self, ApiKey};
use crate::{
    quotas,
    shops::{
        self, ManagerAuth, ShopsContext, StaffAuth,
        activity::{self, Event},
        authorizing, staff,
    },
};

/// A key's `last_used_at` is updated no more often than this.
const LAST_USE_INTERVAL: SignedDuration = SignedDuration::from_mins(1);

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyInput {
    pub name: String,
    /// By default, `full`.
    pub scope: Option<Scope>,
}

/// Checks that an API key is valid and belongs to the shop. Another shop's key gets `not_found`, as
/// if this shop did not exist.
#[boxed]
pub async fn authorize(cx: &ShopsContext, key: &str, shop: ShopId) -> Result<StaffAuth> {
    let (key_shop, id, scope) = authenticate(cx, key).await?;
    let shop =
        shops::active(cx, Some(shop).filter(|shop| *shop == key_shop).ok_or(Code::NotFound)?)
            .await?;
    Ok(StaffAuth {
        shop,
        actor: Actor::Key(id),
        permission: scope.permission(),
        branches: Vec::new(),
    })
}

/// Returns the shop that a valid API key belongs to.
#[boxed]
pub async fn shop_of(cx: &ShopsContext, key: &str) -> Result<Arc<Shop>> {
    shops::active(cx, authenticate(cx, key).await?.0).await
}

/// Creates an API key, and returns its record and its secret text. Only a hash is stored, so
/// nothing but a repeat of this request with the same idempotency key can show the text again.
#[boxed]
pub async fn create(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    input: &KeyInput,
    idempotency_key: Option<&str>,
) -> Result<(ApiKey, String)> {
    auth.require(Permission::Integrate)?;
    let (shop, name) = (auth.shop().id, name::parse(&input.name, MAX_NAME_CHARS).at("name")?);
    let [id, activity_id] = cx.infra.ids.array().await?;
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let first =
        idempotency::earlier(&mut tx, shop.0, idempotency_key, &("api key", input), id).await?;
    let id = KeyId(first.unwrap_or(id));
    let key = format!("dibs_{}", cx.infra.secret.token_for(id.0, idempotency_key));
    if first.is_none() {
        quotas::API_KEYS.require(&mut tx, shop.0, 1).await?;
        store::insert(&mut tx, shop, id, (&name, input.scope.unwrap_or_default()), &key).await?;
        activity::record(&mut tx, activity_id, auth, None, Event::KeyCreated { name })?;
    }
    let stored = store::get(&mut tx, shop, id).await?;
    tx.commit().await.map(|()| (stored, key))
}

#[boxed]
pub async fn list(cx: &ShopsContext, auth: &ManagerAuth, page: Page) -> Result<Paged<ApiKey>> {
    auth.require(Permission::Integrate)?;
    store::list(&mut *cx.infra.db.conn().await?, auth.shop().id, page).await
}

/// Revokes an API key, and withdraws the invitations that it made. Asking again changes nothing.
#[boxed]
pub async fn revoke(cx: &ShopsContext, auth: &ManagerAuth, id: KeyId) -> Result<()> {
    auth.require(Permission::Integrate)?;
    let (shop, [activity_id]) = (auth.shop().id, cx.infra.ids.array().await?);
    let mut tx = authorizing::lock_access_as(cx, auth).await?;
    let ApiKey { name, revoked_at, .. } = store::get(&mut tx, shop, id).await?;
    if revoked_at.is_none() {
        store::revoke(&mut tx, id).await?;
        staff::withdraw_all_by(&mut tx, shop, id.0).await?;
        activity::record(&mut tx, activity_id, auth, None, Event::KeyRevoked { name })?;
    }
    tx.commit().await
}

/// Finds an unrevoked key's shop, id and scope through the cache. A miss also records the use.
async fn authenticate(cx: &ShopsContext, key: &str) -> Result<(ShopId, KeyId, Scope)> {
    let hash: [u8; 32] = Sha256::digest(key).into();
    let load = async {
        let select =
            sqlx::query("SELECT * FROM api_keys WHERE key_hash = ? AND revoked_at IS NULL");
        let row = select.bind(&hash[..]).fetch_optional(&mut *cx.infra.db.conn().await?).await?;
        let row = row.ok_or(Code::Unauthenticated.because(Reason::BadKey))?;
        let (found, now) = (store::from_row(&row)?, cx.infra.now());
        if found.last_used_at.is_none_or(|time| time + LAST_USE_INTERVAL < now) {
            let update = sqlx::query("UPDATE api_keys SET last_used_at = ? WHERE id = ?");
            update.bind(Utc(now)).bind(found.id.0).execute(&mut *cx.infra.db.conn().await?).await?;
        }
        Ok((ShopId(row.try_get("shop_id")?), found.id, found.scope))
    };
    cx.caches.api_keys.get(hash, load).await
}
