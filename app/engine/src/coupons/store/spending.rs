//! Changes coupons for a checkout, under the shop's checkout lock.

use dibs_domain::{coupon::Coupon, id::ShopId};
use dibs_infra::{
    db::{Locked, Tx},
    locks,
    sql::{Literal, Sql},
};
use jiff::Timestamp;

use super::rows::{self, WalletKey};

const ROWS_PER_STATEMENT: usize = 250;

/// Writes back every column that spending, restoring or revoking a coupon can change, in deferred
/// statements. `now` becomes their time of change.
pub(crate) fn save_states(tx: &mut Tx, lock: &CheckoutLock, coupons: &[&Coupon], now: Timestamp) {
    let shop = *lock.held_by(tx);
    coupons.iter().filter_map(|coupon| coupon.wallet).for_each(|id| tx.invalidate(WalletKey(id)));
    for part in coupons.chunks(ROWS_PER_STATEMENT) {
        Sql::new("UPDATE coupons FORCE INDEX (PRIMARY) SET state = ")
            .part(&by_id(part, |coupon| <&str>::from(coupon.state)))
            .then(", redemption_id = ")
            .part(&by_id(part, |coupon| coupon.redemption.map(|id| id.0)))
            .then(", held_until = ")
            .part(&by_id(part, |coupon| coupon.held_until))
            .then(", expires_at = ")
            .part(&by_id(part, |coupon| coupon.expires_at))
            .then(", updated_at = ")
            .value(now)
            .then(" WHERE id")
            .among(part.iter().map(|coupon| coupon.id.0))
            .defer(tx);
    }
    let listed = coupons.iter().filter(|coupon| !coupon.is_public_use());
    rows::changes(shop).record(tx, listed.map(|coupon| coupon.id.0), now);
}

/// Returns the expression that gives each of the coupons its own `value`. Those that have the same
/// as the first need no case of their own.
fn by_id<T: Literal + PartialEq>(coupons: &[&Coupon], value: impl Fn(&Coupon) -> T) -> Sql {
    let usual = value(coupons[0]);
    let mut others = coupons.iter().filter(|coupon| value(coupon) != usual).peekable();
    if others.peek().is_none() {
        return Sql::new("").value(usual);
    }
    let case = |sql: Sql, coupon: &&Coupon| {
        sql.then(" WHEN ").value(coupon.id.0).then(" THEN ").value(value(coupon))
    };
    others.fold(Sql::new("CASE id"), case).then(" ELSE ").value(&usual).then(" END")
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
