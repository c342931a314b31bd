//! Finds the coupons in a wallet, with no index on the coupons' wallets.
//!
//! Most are held by the wallet's own account, so the index by holder finds them. Each of the others
//! has a row in `wallet_entries`.

use dibs_domain::{coupon::Coupon, holder::Holder, id::AccountId};
use dibs_infra::{db::Tx, sql::Sql};

/// Returns the table expression that has each coupon in these accounts' wallets as `c`. Ordering by
/// `listed.id` sorts only ids, so a page of a large wallet reads few rows.
pub(crate) fn in_wallets(accounts: &[AccountId]) -> Sql {
    let ids = Sql::new("").among(accounts.iter().map(|account| account.0));
    Sql::new("(SELECT id FROM coupons FORCE INDEX (by_holder) WHERE holder")
        .among(accounts.iter().map(|account| Holder::Account(*account).to_string()))
        .then(" UNION SELECT coupon_id FROM wallet_entries WHERE wallet_id")
        .part(&ids)
        .then(") AS listed STRAIGHT_JOIN coupons c ON c.id = listed.id AND c.wallet_id")
        .part(&ids)
}

/// Adds the entries that new coupons need, in a deferred statement.
pub(super) fn insert<'a>(tx: &mut Tx, coupons: impl Iterator<Item = &'a Coupon>) {
    let entry = |coupon: &Coupon| {
        let wallet = coupon.wallet.filter(|id| coupon.holder != Some(Holder::Account(*id)))?;
        Some((wallet.0, coupon.id.0))
    };
    let head = "INSERT INTO wallet_entries (wallet_id, coupon_id) VALUES ";
    Sql::defer_insert(tx, head, coupons.filter_map(entry), "");
}

/// Adds the entries that coupons need in the wallets that they were just moved to, in a deferred
/// statement.
pub(super) fn insert_moved(tx: &mut Tx, coupons: &[u64]) {
    Sql::new("INSERT IGNORE INTO wallet_entries (wallet_id, coupon_id) ")
        .then("SELECT wallet_id, id FROM coupons FORCE INDEX (PRIMARY) WHERE id")
        .among(coupons)
        .then(" AND wallet_id IS NOT NULL AND NOT holder <=> CONCAT('account:', wallet_id)")
        .defer(tx);
}

/// Deletes the entries of the coupons that have left a wallet, in a deferred statement.
pub(super) fn delete_moved(tx: &mut Tx, wallet: AccountId) {
    Sql::new("DELETE FROM wallet_entries WHERE wallet_id = ")
        .value(wallet.0)
        .then(" AND NOT wallet_id <=> (SELECT c.wallet_id FROM coupons c WHERE c.id = coupon_id)")
        .defer(tx);
}
