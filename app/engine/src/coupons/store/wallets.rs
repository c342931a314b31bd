//! Lists the coupons in an account's wallet, through Redis, and moves coupons in and out of it.

use dibs_domain::{
    coupon::{Coupon, WalletSection},
    holder::Holder,
    id::{AccountId, CouponId, TemplateId},
};
use dibs_infra::{
    Infra, Page, Paged, Result,
    db::{Conn, Tx},
    sql::Sql,
};

use super::{
    rows::{self, WalletKey},
    wallet_entries,
};
use crate::identity::{links, people::People};

/// The part of a wallet that Redis keeps: its newest coupons. Pages beyond it come from MySQL.
const CACHED: Page = Page { after: None, limit: 200 };

/// Lists the coupons in one section of a wallet, or in all of it, newest first.
pub(in crate::coupons) async fn list(
    infra: &Infra,
    account: AccountId,
    section: Option<WalletSection>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let load = async {
        let newest = from_mysql(infra, account, None, CACHED).await?;
        Ok((newest.items, newest.next.is_none()))
    };
    let (mut coupons, is_whole): (Vec<Coupon>, bool) =
        infra.cache.get(WalletKey(account), load).await?;
    let now = infra.now();
    coupons.retain(|c| {
        c.id.0 < page.below() && section.is_none_or(|section| c.wallet_section(now) == section)
    });
    if is_whole || coupons.len() >= page.rows() as usize {
        return Ok(page.cut(coupons, |coupon| coupon.id.0));
    }
    from_mysql(infra, account, section, page).await
}

/// Returns up to `limit` of a template's coupons that are the account's own under another name,
/// newest first, without revoked ones. Those that it cannot open from its wallet are left out.
pub(in crate::coupons) async fn under_other_names(
    conn: &mut Conn,
    (account, people): (AccountId, &People),
    template: TemplateId,
    limit: u32,
) -> Result<Vec<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons FORCE INDEX (by_holder) WHERE template_id = ")
        .value(template.0)
        .then(" AND holder")
        .among(people.holders().iter().map(Holder::to_string))
        .then(" AND holder <> ")
        .value(Holder::Account(account).to_string())
        .then(" AND state <> 'revoked' AND wallet_id")
        .among(people.accounts().iter().map(|wallet| wallet.0))
        .then(" ORDER BY id DESC LIMIT ")
        .value(limit);
    select.fetch(conn).await?.iter().map(rows::from_row).collect()
}

/// Puts a coupon into the account's wallet. Returns `false` if it is in another wallet.
pub(in crate::coupons) async fn add(
    tx: &mut Tx,
    account: AccountId,
    coupon: CouponId,
) -> Result<bool> {
    tx.invalidate(WalletKey(account));
    let update =
        sqlx::query("UPDATE coupons SET wallet_id = ? WHERE id = ? AND COALESCE(wallet_id, ?) = ?");
    let update = update.bind(account.0).bind(coupon.0).bind(account.0).bind(account.0);
    let is_added = update.execute(&mut **tx).await?.rows_affected() == 1;
    wallet_entries::insert_moved(tx, &[coupon.0]);
    Ok(is_added)
}

/// Takes out of the account's wallet every coupon that neither it nor one of its guests holds.
pub(crate) async fn release_from_wallet(tx: &mut Tx, account: AccountId) -> Result<()> {
    tx.invalidate(WalletKey(account));
    let update = sqlx::query(
        "UPDATE wallet_entries w STRAIGHT_JOIN coupons c ON c.id = coupon_id AND c.wallet_id = w.wallet_id \
         SET c.wallet_id = NULL WHERE w.wallet_id = ? AND (holder IS NULL OR holder NOT LIKE 'account:%')",
    );
    update.bind(account.0).execute(&mut **tx).await?;
    wallet_entries::delete_moved(tx, account);
    Ok(())
}

/// Reads a page of a wallet. It looks in the wallets of the account's guests too, since a guest's
/// claim that was being decided during the join commits after the guest's coupons were moved.
async fn from_mysql(
    infra: &Infra,
    account: AccountId,
    section: Option<WalletSection>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let mut conn = infra.db.conn().await?;
    let wallets = links::with_guests(&mut conn, account).await?;
    let select = Sql::new("SELECT c.* FROM ").part(&wallet_entries::in_wallets(&wallets));
    let select = select.then(" WHERE listed.id < ").value(page.below());
    let select = match section {
        None => select,
        Some(WalletSection::Used) => select.then(" AND state = 'used'"),
        Some(section @ (WalletSection::Usable | WalletSection::Upcoming)) => select
            .then(" AND state IN ('unused', 'held') AND GREATEST(expires_at, COALESCE(held_until, expires_at)) > ")
            .value(infra.now())
            .then(if section == WalletSection::Usable { " AND NOT" } else { " AND" })
            .then(" (valid_from > issued_at AND valid_from > ")
            .value(infra.now())
            .then(")"),
        Some(WalletSection::Expired) => select
            .then(" AND state <> 'used' AND (state = 'revoked' OR GREATEST(expires_at, COALESCE(held_until, expires_at)) <= ")
            .value(infra.now())
            .then(")"),
    };
    let select = select.then(" ORDER BY listed.id DESC LIMIT ").value(page.rows());
    rows::paged(&select.fetch(&mut conn).await?, page)
}
