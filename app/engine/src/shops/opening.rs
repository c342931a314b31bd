//! Opens a shop.

use dibs_domain::{
    holder::Actor,
    id::ShopId,
    refusal::{Code, Reason},
    shop::{Shop, ShopInput},
    staff::{Permission, Role},
    text,
};
use dibs_infra::{Result, boxed, idempotency, public_ids};

use super::{
    activity::{self, Event},
    auth::StaffAuth,
    context::ShopsContext,
    slugs,
    staff::{self, Post},
    store,
};
use crate::{
    identity::accounts::{self, Account},
    quotas,
};

/// Returns true if the account may open a shop. An operator always may.
pub fn may_open(cx: &ShopsContext, account: &Account) -> bool {
    cx.open_shops || account.is_operator
}

/// Opens a shop, owned by the caller or by the account that `input.owner` names. Of signed-in
/// callers, only an operator may name an owner, or pass the limit on an account's shops.
#[boxed]
pub async fn open(
    cx: &ShopsContext,
    actor: Actor,
    input: &ShopInput,
    key: Option<&str>,
) -> Result<ShopId> {
    let named_owner = input.owner.as_deref().and_then(text::filled);
    let mut is_limited = false;
    if let Actor::Account(id) = actor {
        let account = accounts::get(&cx.identity, id).await?;
        if !may_open(cx, &account) || (named_owner.is_some() && !account.is_operator) {
            return Err(Code::Forbidden.because(Reason::OperatorOnly).into());
        }
        is_limited = !account.is_operator;
    }
    let [id, activity_id] = cx.infra.ids.array().await?;
    let mut shop = Shop::new(ShopId(id), input)?;
    let owner = match named_owner {
        Some(name) => accounts::find_credentials(&mut *cx.infra.db.conn().await?, name)
            .await?
            .map(|found| found.account),
        None => actor.account(),
    };
    let owner = owner.ok_or(Reason::UnknownAccount.at("owner"))?;

    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, owner.0, key, input, id).await? {
        return Ok(ShopId(first));
    }
    if is_limited {
        quotas::SHOPS.require(&mut tx, owner.0, 1).await?;
    }
    shop.slug = slugs::reserve_suggested(&mut tx, &shop).await?;
    let public = [id, slugs::public_id(&shop.slug)];
    store::insert(&mut tx, &shop).await?;
    staff::add(&mut tx, shop.id, owner, &Post::new(Role::Owner, Vec::new()), None).await?;
    let auth =
        StaffAuth { shop: shop.into(), actor, permission: Permission::Own, branches: Vec::new() };
    activity::record(&mut tx, activity_id, &auth, None, Event::ShopOpened)?;
    public_ids::record(&mut tx, &public).await?;
    tx.commit().await?;
    public_ids::wait_until_known().await;
    Ok(ShopId(id))
}
