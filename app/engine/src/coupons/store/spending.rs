//! Finds and changes coupons for a checkout, under the shop's checkout lock.

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    id::{CouponId, ShopId},
};
use dibs_infra::{
    Result,
    db::{Conn, Locked, Tx},
    locks,
    sql::Sql,
};
use jiff::Timestamp;

use super::rows::{self, WalletKey};

const ROWS_PER_STATEMENT: usize = 250;

/// Reads the coupons that have one of these codes or ids. They may belong to any shop.
pub(crate) async fn by_codes_or_ids(
    conn: &mut Conn,
    codes: &[&CouponCode],
    ids: &[CouponId],
) -> Result<Vec<Coupon>> {
    let select = Sql::new("SELECT * FROM coupons FORCE INDEX (by_code) WHERE code")
        .among(codes.iter().map(|code| code.as_str()))
        .then(" UNION ALL SELECT * FROM coupons FORCE INDEX (PRIMARY) WHERE id")
        .among(ids.iter().map(|id| id.0));
    select.fetch(conn).await?.iter().map(rows::from_row).collect()
}

/// Writes back every column that spending, restoring or revoking a coupon can change, in deferred
/// statements. `now` becomes their time of change.
pub(crate) fn save_states(tx: &mut Tx, lock: &CheckoutLock, coupons: &[&Coupon], now: Timestamp) {
    let shop = *lock.held_by(tx);
    coupons.iter().filter_map(|coupon| coupon.wallet).for_each(|id| tx.invalidate(WalletKey(id)));
    for part in coupons.chunks(ROWS_PER_STATEMENT) {
        let mut update = Sql::new(
            "UPDATE coupons FORCE INDEX (PRIMARY) JOIN \
             (SELECT 0 AS id, x'' AS state, 0 AS redemption_id, '' AS held_until, '' AS expires_at",
        );
        for coupon in part {
            update = update.then(" UNION ALL SELECT ").value(coupon.id.0);
            update = update.then(",").value(<&str>::from(coupon.state));
            update = update.then(",").value(coupon.redemption.map(|id| id.0));
            update = update.then(",").values([coupon.held_until, Some(coupon.expires_at)]);
        }
        update
            .then(
                ") AS changed ON changed.id = coupons.id SET coupons.state = changed.state, \
                 coupons.redemption_id = changed.redemption_id, coupons.held_until = changed.held_until, \
                 coupons.expires_at = changed.expires_at, coupons.updated_at = ",
            )
            .value(now)
            .then(" WHERE coupons.id")
            .among(part.iter().map(|coupon| coupon.id.0))
            .defer(tx);
    }
    let listed = coupons.iter().filter(|coupon| !coupon.is_public_use());
    rows::changes(shop).record(tx, listed.map(|coupon| coupon.id.0), now);
}

/// Stores the time of revoking, which a coupon's history shows, in a deferred statement.
pub(in crate::coupons) fn note_revoked(tx: &mut Tx, lock: &CheckoutLock, revoked: &[Coupon]) {
    lock.held_by(tx);
    let update =
        Sql::new("UPDATE coupons FORCE INDEX (PRIMARY) SET revoked_at = UTC_TIMESTAMP(3) WHERE id");
    update.among(revoked.iter().map(|coupon| coupon.id.0)).defer(tx);
}

/// Takes a shop's checkout lock just before the transaction's next statement, in the same round
/// trip.
pub(crate) fn lock_checkout(tx: &mut Tx, shop: ShopId) -> CheckoutLock {
    locks::take_deferred(tx, "checkout", shop.0);
    Locked::new(tx, shop, LockWitness(()))
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// A shop's checkout lock. It guards the state of the shop's coupons, and its redemptions.
pub type CheckoutLock = Locked<ShopId, LockWitness>;
