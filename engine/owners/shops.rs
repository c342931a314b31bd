//! Shops, and who may act in them.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use dibs_domain::{
    holder::Actor,
    id::{AccountId, ShopId},
    money::Currency,
    refusal::Code,
    shop::{self, Shop},
};
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    Engine, Page, Paged, Result,
    mechanisms::{db::Conn, memo::Memo, sql::Columns},
};

pub type Memory = Memo<ShopId, Arc<Shop>>;

pub fn memory() -> Memory {
    Memo::new(Duration::from_secs(60))
}

/// Proof that an actor may manage a shop. Every function on a shop's things asks for one, and
/// only the engine can make one.
#[derive(Clone, Debug)]
pub struct Access {
    shop: Arc<Shop>,
    actor: Actor,
}

impl Access {
    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    pub fn actor(&self) -> Actor {
        self.actor
    }
}

/// To an outsider, a shop does not exist.
pub async fn authorise(engine: &Engine, actor: Actor, id: ShopId) -> Result<Access> {
    if let Actor::Account(account) = actor {
        let select = sqlx::query("SELECT 1 FROM staff WHERE shop_id = ? AND account_id = ?");
        let row = select.bind(id.0).bind(account.0).fetch_optional(&engine.db.pool).await?;
        row.ok_or(Code::NotFound)?;
    }
    Ok(Access { shop: get(engine, id).await?, actor })
}

pub async fn insert(tx: &mut Conn, shop: Shop, owner: AccountId, actor: Actor) -> Result<Access> {
    sqlx::query(
        "INSERT INTO shops (id, name, currency, time_zone, country, created_at) \
         VALUES (?, ?, ?, ?, ?, UTC_TIMESTAMP(3))",
    )
    .bind(shop.id.0)
    .bind(&shop.name)
    .bind(shop.currency.code())
    .bind(shop.zone_name())
    .bind(&shop.country)
    .execute(&mut *tx)
    .await?;
    let staff = sqlx::query("INSERT INTO staff (shop_id, account_id, role) VALUES (?, ?, 'owner')");
    staff.bind(shop.id.0).bind(owner.0).execute(tx).await?;
    Ok(Access { shop: Arc::new(shop), actor })
}

pub async fn get(engine: &Engine, id: ShopId) -> Result<Arc<Shop>> {
    let load = async {
        let select = sqlx::query("SELECT * FROM shops WHERE id = ?").bind(id.0);
        let row = select.fetch_optional(&engine.db.pool).await?.ok_or(Code::NotFound)?;
        Ok(Arc::new(from_row(&row)?))
    };
    engine.shops.get(id, load).await
}

pub async fn of_account(conn: &mut Conn, account: AccountId, page: Page) -> Result<Paged<Shop>> {
    let select = sqlx::query(
        "SELECT shops.* FROM staff JOIN shops ON shops.id = shop_id \
         WHERE account_id = ? AND shop_id < ? ORDER BY shop_id DESC LIMIT ?",
    );
    let rows = select.bind(account.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    Ok(page.cut(rows.iter().map(from_row).collect::<Result<_>>()?, |shop| shop.id.0))
}

fn from_row(row: &MySqlRow) -> Result<Shop> {
    let damaged = |reason| anyhow!("a shop's row is damaged: {reason:?}");
    Ok(Shop {
        id: ShopId(row.try_get("id")?),
        name: row.try_get("name")?,
        currency: Currency::parse(row.text("currency")?).map_err(damaged)?,
        time_zone: shop::time_zone(row.text("time_zone")?).map_err(damaged)?,
        country: row.try_get("country")?,
    })
}
