//! Opening a shop and entering it.

use dibs_domain::{
    holder::Actor,
    id::{AccountId, ShopId},
    refusal::{Code, Reason},
    shop::{Shop, ShopInput},
    staff::{Power, Role},
    text,
};

use crate::{
    Account, Activity, Engine, Event, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::idempotency,
    owners::{
        accounts, activity, public_ids, shops,
        staff::{self, Post},
    },
};

pub fn may_open(engine: &Engine, account: &Account) -> bool {
    engine.options.open_shops || account.is_operator
}

pub async fn open(
    engine: &Engine,
    actor: Actor,
    input: &ShopInput,
    key: Option<&str>,
) -> Result<ShopId> {
    let named_owner = input.owner.as_deref().and_then(text::filled);
    if let Actor::Account(id) = actor {
        let account = accounts::get(engine, id).await?;
        if !may_open(engine, &account) || (named_owner.is_some() && !account.is_operator) {
            return Err(Code::Forbidden.because(Reason::OperatorOnly).into());
        }
    }
    let [id, entry] = engine.ids.array().await?;
    let shop = Shop::new(ShopId(id), input)?;
    let owner = match named_owner {
        Some(name) => accounts::credentials(&mut *engine.db.conn().await?, name)
            .await?
            .map(|found| found.account),
        None => actor.account(),
    };
    let owner = owner.ok_or(Reason::UnknownAccount.at("owner"))?;

    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, owner.0, key, input, id).await? {
        return Ok(ShopId(first));
    }
    shops::insert(&mut tx, &shop).await?;
    staff::add(&mut tx, shop.id, owner, Post { role: Role::Owner, branch: None }).await?;
    let auth = StaffAuth { shop: shop.into(), actor, power: Power::Own, branch: None };
    activity::record(&mut tx, entry, &auth, None, Event::ShopOpened)?;
    public_ids::record(&mut tx, &[id]).await?;
    tx.commit().await?;
    public_ids::wait_until_known().await;
    accounts::forget(engine, owner).await;
    Ok(ShopId(id))
}

/// To an outsider, a shop does not exist.
pub async fn admit(engine: &Engine, actor: Actor, shop: ShopId) -> Result<StaffAuth> {
    let post = match actor {
        Actor::Account(id) => staff::post_of(&mut *engine.db.conn().await?, shop, id).await?,
        Actor::System => Some(Post { role: Role::Owner, branch: None }),
        Actor::Key(_) => None,
    };
    let Post { role, branch } = post.ok_or(Code::NotFound)?;
    Ok(StaffAuth { shop: shops::active(engine, shop).await?, actor, power: role.power(), branch })
}

pub async fn enter(engine: &Engine, actor: Actor, shop: ShopId) -> Result<ManagerAuth> {
    admit(engine, actor, shop).await?.manage()
}

pub async fn of_account(engine: &Engine, account: AccountId, page: Page) -> Result<Paged<Shop>> {
    shops::of_account(&mut *engine.db.conn().await?, account, page).await
}

pub async fn activity(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Activity>> {
    engine.report(|mut conn| async move { activity::list(&mut conn, auth, page).await }).await
}
