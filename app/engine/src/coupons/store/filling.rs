//! Finds the coupons that belong in an account's wallet and are not there yet, and moves them.

use std::collections::BTreeMap;

use dibs_domain::id::AccountId;
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};

use super::{rows::WalletKey, wallet_entries};

/// The ids of coupons, by the wallet that they belong in and the one that they are in.
type Moves = BTreeMap<(AccountId, Option<AccountId>), Vec<u64>>;

/// For each kind of name that a shop sends to, the tables that lead from an account to its coupons.
const SENT: [&str; 3] = [
    "verified_emails a FORCE INDEX (by_account) \
     STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON holder = CONCAT('email:', a.email)",
    "verified_phones a FORCE INDEX (by_account) \
     STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON holder = CONCAT('phone:', a.phone)",
    "shop_customers a FORCE INDEX (by_account) \
     STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON holder = CONCAT('customer:', a.customer) \
     STRAIGHT_JOIN templates t ON t.id = template_id AND t.shop_id = a.shop_id",
];

/// Returns the coupons in the wallets of these accounts' guests, and those in no wallet that were
/// sent to one of their names.
pub(in crate::coupons) async fn find(conn: &mut Conn, accounts: &[AccountId]) -> Result<Moves> {
    let ids = Sql::new(" a.account_id").among(accounts.iter().map(|account| account.0));
    let mut select = Sql::new(
        "SELECT c.id, a.account_id, wallet_id FROM joined_guests a FORCE INDEX (by_account) \
         STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON holder = CAST(CONCAT('account:', guest_id) AS BINARY) \
         WHERE wallet_id = guest_id AND",
    )
    .part(&ids)
    .then(
        "; SELECT c.id, a.account_id, c.wallet_id FROM joined_guests a FORCE INDEX (by_account) \
         STRAIGHT_JOIN wallet_entries w ON w.wallet_id = guest_id STRAIGHT_JOIN coupons c ON c.id = coupon_id \
         WHERE c.wallet_id = guest_id AND",
    )
    .part(&ids);
    for tables in SENT {
        // A list that was being sent while an account was deleted may have left one in that wallet.
        select = select.then("; SELECT c.id, a.account_id, wallet_id FROM ").then(tables).then(
            " WHERE c.source NOT IN ('public_code', 'automatic') AND (wallet_id IS NULL OR EXISTS (SELECT 1 FROM accounts gone \
             WHERE gone.id = wallet_id AND username = CONCAT('(deleted ', gone.id, ')'))) AND",
        );
        select = select.part(&ids);
    }
    let mut moves = Moves::new();
    for row in select.fetch(conn).await? {
        let wallets = (row.number("account_id")?, row.maybe_id("wallet_id", AccountId)?);
        moves.entry(wallets).or_default().push(row.number("id")?);
    }
    Ok(moves)
}

/// Moves what [`find`] returns. It first keeps the accounts from being erased, so that nothing is
/// put into a wallet that has just been emptied for good.
pub(in crate::coupons) async fn move_in(tx: &mut Tx, accounts: &[AccountId]) -> Result<()> {
    Sql::new("SELECT COUNT(*) INTO @held FROM accounts FORCE INDEX (PRIMARY) WHERE id")
        .among(accounts.iter().map(|account| account.0))
        .then(" LOCK IN SHARE MODE")
        .defer(tx);
    for ((account, from), coupons) in find(tx, accounts).await? {
        tx.invalidate(WalletKey(account));
        Sql::new("UPDATE coupons FORCE INDEX (PRIMARY) SET wallet_id = ")
            .value(account.0)
            .then(" WHERE wallet_id <=> ")
            .value(from.map(|wallet| wallet.0))
            .then(" AND id")
            .among(&coupons)
            .defer(tx);
        wallet_entries::insert_moved(tx, &coupons);
        from.into_iter().for_each(|wallet| wallet_entries::delete_moved(tx, wallet));
    }
    Ok(())
}
