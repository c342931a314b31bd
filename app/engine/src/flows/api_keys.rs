//! The keys that a shop's own systems call the API with.

use dibs_domain::{
    holder::Actor,
    id::{KeyId, ShopId},
    refusal::{At, Code},
    shop::MAX_NAME_CHARS,
    staff::{Power, Scope},
    text,
};
use serde::{Deserialize, Serialize};

pub use crate::owners::api_keys::ApiKey;
use crate::{
    Engine, Event, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::idempotency,
    owners::{activity, api_keys, shops, staff},
};

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyInput {
    pub name: String,
    /// By default, `full`.
    pub scope: Option<Scope>,
}

/// To another shop's key, this shop does not exist.
pub async fn admit(engine: &Engine, key: &str, shop: ShopId) -> Result<StaffAuth> {
    let (own, id, scope) = api_keys::authenticate(engine, key).await?;
    let shop = shops::active(engine, Some(shop).filter(|shop| *shop == own).ok_or(Code::NotFound)?)
        .await?;
    Ok(StaffAuth { shop, actor: Actor::Key(id), power: scope.power(), branch: None })
}

/// Returns the key itself too, which nothing can show again but a repeat of this request.
pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &KeyInput,
    once: Option<&str>,
) -> Result<(ApiKey, String)> {
    auth.require(Power::Integrate)?;
    let (shop, name) = (auth.shop().id, text::line(&input.name, MAX_NAME_CHARS).at("name")?);
    let [id, entry] = engine.ids.array().await?;
    let mut tx = super::staff::lock_as(engine, auth).await?;
    let first = idempotency::earlier(&mut tx, shop.0, once, &("api key", input), id).await?;
    let id = KeyId(first.unwrap_or(id));
    let key = format!("dibs_{}", engine.secret().token_for(id.0, once));
    if first.is_none() {
        api_keys::insert(&mut tx, shop, id, (&name, input.scope.unwrap_or_default()), &key).await?;
        activity::record(&mut tx, entry, auth, None, Event::KeyCreated { name })?;
    }
    let stored = api_keys::get(&mut tx, shop, id).await?;
    tx.commit().await.map(|()| (stored, key))
}

pub async fn list(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<ApiKey>> {
    auth.require(Power::Integrate)?;
    api_keys::list(&mut *engine.db.conn().await?, auth.shop().id, page).await
}

pub async fn revoke(engine: &Engine, auth: &ManagerAuth, id: KeyId) -> Result<()> {
    auth.require(Power::Integrate)?;
    let (shop, [entry]) = (auth.shop().id, engine.ids.array().await?);
    let mut tx = super::staff::lock_as(engine, auth).await?;
    let ApiKey { name, revoked_at, .. } = api_keys::get(&mut tx, shop, id).await?;
    if revoked_at.is_none() {
        api_keys::revoke(&mut tx, id).await?;
        staff::withdraw_all_by(&mut tx, shop, id.0).await?;
        activity::record(&mut tx, entry, auth, None, Event::KeyRevoked { name })?;
    }
    tx.commit().await.map(|()| api_keys::forget(engine))
}
