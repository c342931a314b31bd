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

use super::rows::{self, WalletKey};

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

/// Returns up to `limit` of a template's coupons that were sent to the account's verified addresses
/// and are in its wallet, newest first, without revoked ones.
pub(in crate::coupons) async fn addressed(
    conn: &mut Conn,
    account: AccountId,
    template: TemplateId,
    limit: u32,
) -> Result<Vec<Coupon>> {
    let select = sqlx::query(
        "SELECT c.* FROM verified_emails e FORCE INDEX (by_account) \
         STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON c.holder = CONCAT('email:', e.email) \
         WHERE e.account_id = ? AND c.template_id = ? AND c.wallet_id = e.account_id \
         AND c.state <> 'revoked' ORDER BY c.id DESC LIMIT ?",
    );
    let select = select.bind(account.0).bind(template.0).bind(limit);
    select.fetch_all(conn).await?.iter().map(rows::from_row).collect()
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
    Ok(update.execute(&mut **tx).await?.rows_affected() == 1)
}

/// Puts into the account's wallet the coupons that were sent to `email` and are in no wallet yet.
pub(in crate::coupons) async fn add_addressed(
    tx: &mut Tx,
    account: AccountId,
    email: &str,
) -> Result<()> {
    tx.invalidate(WalletKey(account));
    // A list that was being sent while an account was deleted may have left one in that wallet.
    let update = sqlx::query(
        "UPDATE coupons FORCE INDEX (by_holder) SET wallet_id = ? \
         WHERE holder = ? AND source <> 'public_code' AND (wallet_id IS NULL OR EXISTS \
         (SELECT 1 FROM accounts a WHERE a.id = wallet_id AND username = CONCAT('(deleted ', a.id, ')')))",
    );
    update
        .bind(account.0)
        .bind(Holder::Email(email.to_owned()).to_string().into_bytes())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Takes out of the account's wallet every coupon whose holder is not the account itself.
pub(crate) async fn release_from_wallet(tx: &mut Tx, account: AccountId) -> Result<()> {
    tx.invalidate(WalletKey(account));
    let update = sqlx::query(
        "UPDATE coupons FORCE INDEX (by_wallet) SET wallet_id = NULL WHERE wallet_id = ? AND NOT holder <=> ?",
    );
    update
        .bind(account.0)
        .bind(Holder::Account(account).to_string().into_bytes())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

async fn from_mysql(
    infra: &Infra,
    account: AccountId,
    section: Option<WalletSection>,
    page: Page,
) -> Result<Paged<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons FORCE INDEX (by_wallet) WHERE wallet_id = ");
    let select = select.value(account.0).then(" AND id < ").value(page.below());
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
    let select = select.then(" ORDER BY id DESC LIMIT ").value(page.rows());
    rows::paged(&select.fetch(&mut *infra.db.conn().await?).await?, page)
}
