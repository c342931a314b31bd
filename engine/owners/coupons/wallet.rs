//! The coupons that an account's wallet shows, newest first, read through Redis.

use dibs_domain::{
    coupon::{Coupon, Shelf},
    id::AccountId,
};

use crate::{Engine, Page, Paged, Result, mechanisms::sql::Sql};

/// Redis keeps this many of a wallet's newest. Pages that reach further go to MySQL.
const CACHED: Page = Page { after: None, limit: 200 };

pub async fn list(
    engine: &Engine,
    account: AccountId,
    shelf: Option<Shelf>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let load = async {
        let newest = from_mysql(engine, account, None, CACHED).await?;
        Ok((newest.items, newest.next.is_none()))
    };
    let (mut coupons, is_whole): (Vec<Coupon>, bool) =
        engine.cache.get(cache_name(account), load).await?;
    let now = engine.now();
    coupons.retain(|c| c.id.0 < page.below() && shelf.is_none_or(|shelf| c.shelf(now) == shelf));
    if is_whole || coupons.len() >= page.rows() as usize {
        return Ok(page.cut(coupons, |coupon| coupon.id.0));
    }
    from_mysql(engine, account, shelf, page).await
}

/// After a commit that changed these wallets, and before anyone is told of it.
pub async fn forget(engine: &Engine, accounts: &[AccountId]) {
    engine.cache.forget(accounts.iter().copied().map(cache_name).collect()).await;
}

fn cache_name(account: AccountId) -> String {
    format!("wallet:{account}")
}

async fn from_mysql(
    engine: &Engine,
    account: AccountId,
    shelf: Option<Shelf>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons FORCE INDEX (by_wallet) WHERE wallet_id = ");
    let select = select.value(account.0).then(" AND id < ").value(page.below());
    let select = match shelf {
        None => select,
        Some(Shelf::Used) => select.then(" AND state = 'used'"),
        Some(Shelf::Usable) => select
            .then(" AND (state = 'held' OR state = 'unused' AND expires_at > ")
            .value(engine.now())
            .then(")"),
        Some(Shelf::Expired) => select
            .then(" AND (state = 'revoked' OR state = 'unused' AND expires_at <= ")
            .value(engine.now())
            .then(")"),
    };
    let select = select.then(" ORDER BY id DESC LIMIT ").value(page.rows());
    super::paged(&select.fetch(&mut *engine.db.conn().await?).await?, page)
}
