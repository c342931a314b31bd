//! Records which redemptions each coupon was used in. The table's unique key is the last guard
//! against a coupon having two uses at once.

use dibs_domain::{
    id::{CouponId, RedemptionId},
    redemption::Redemption,
};
use dibs_infra::{Result, db::Tx, sql::Sql};

use crate::coupons::CheckoutLock;

/// Inserts the uses of redemptions that have just been confirmed, in a deferred statement.
pub(in crate::checkout) fn insert(tx: &mut Tx, lock: &CheckoutLock, confirmed: &[&Redemption]) {
    lock.held_by(tx);
    let mut rows = Vec::new();
    for redemption in confirmed {
        rows.extend(redemption.discounts().map(|(used, discount)| {
            let is_standing = (!used.is_restored).then_some(true);
            (used.coupon.0, redemption.id.0, used.template.0, discount, is_standing)
        }));
    }
    let head = "INSERT INTO coupon_uses (coupon_id, redemption_id, template_id, discount, is_standing) VALUES ";
    Sql::defer_insert(tx, head, rows, "");
}

/// Marks a use as restored. The unique key ignores a NULL `is_standing`, so the coupon can be used
/// again.
pub(in crate::checkout) async fn restore(
    tx: &mut Tx,
    lock: &CheckoutLock,
    coupon: CouponId,
    redemption: RedemptionId,
) -> Result<()> {
    lock.held_by(tx);
    let update = sqlx::query(
        "UPDATE coupon_uses SET is_standing = NULL WHERE coupon_id = ? AND redemption_id = ?",
    );
    update.bind(coupon.0).bind(redemption.0).execute(&mut **tx).await?;
    Ok(())
}

/// Says whether the distribution that issued a coupon has been recalled. A recall that commits after
/// this read has yet to take the checkout lock, so it will see what this transaction restores.
pub(in crate::checkout) async fn is_recalled(
    tx: &mut Tx,
    lock: &CheckoutLock,
    coupon: CouponId,
) -> Result<bool> {
    lock.held_by(tx);
    let select = sqlx::query(
        "SELECT 1 FROM coupons c JOIN distributions d ON d.id = distribution_id WHERE c.id = ? AND is_recalled",
    );
    Ok(select.bind(coupon.0).fetch_optional(&mut **tx).await?.is_some())
}
