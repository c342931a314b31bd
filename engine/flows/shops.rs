//! Opening a shop and entering it.

use dibs_domain::{
    account::Username,
    holder::Actor,
    id::{AccountId, ShopId},
    refusal::{Code, Reason},
    shop::{Shop, ShopInput},
    text,
};

use crate::{
    Access, Account, Activity, Engine, Event, Page, Paged, Result,
    mechanisms::idempotency,
    owners::{accounts, activity, shops},
};

pub fn may_open(engine: &Engine, account: &Account) -> bool {
    engine.options.open_shops || account.is_operator
}

pub async fn open(engine: &Engine, actor: Actor, input: &ShopInput, key: Option<&str>) -> Result<ShopId> {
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
        Some(name) => named(engine, name).await?,
        None => actor.account(),
    };
    let owner = owner.ok_or(Reason::UnknownAccount.at("owner"))?;

    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, owner.0, key, input, id).await? {
        return Ok(ShopId(first));
    }
    let access = shops::insert(&mut tx, shop, owner, actor).await?;
    activity::record(&mut tx, entry, &access, None, Event::ShopOpened).await?;
    tx.commit().await?;
    Ok(ShopId(id))
}

async fn named(engine: &Engine, name: &str) -> Result<Option<AccountId>> {
    let Ok(username) = Username::parse(name) else { return Ok(None) };
    let found = accounts::credentials(&mut *engine.db.conn().await?, &username).await?;
    Ok(found.map(|found| found.account))
}

pub async fn enter(engine: &Engine, actor: Actor, shop: ShopId) -> Result<Access> {
    shops::authorise(engine, actor, shop).await
}

pub async fn of_account(engine: &Engine, account: AccountId, page: Page) -> Result<Paged<Shop>> {
    shops::of_account(&mut *engine.db.conn().await?, account, page).await
}

pub async fn activity(engine: &Engine, access: &Access, page: Page) -> Result<Paged<Activity>> {
    activity::list(&mut *engine.db.conn().await?, access, page).await
}
