//! Reads the coupons and the templates that a batch of carts names, in one round trip.

use dibs_domain::{code::CouponCode, coupon::Coupon, id::ShopId, template::Template};
use dibs_infra::{Result, db::Conn, sql::Sql};

use super::{store::rows, templates};

/// Returns the coupons `c` that meet a `condition`, which may be any shop's. Beside them it returns
/// the shop's templates, other than drafts, that issued one of those or have one of the public `codes`.
pub async fn for_checkout(
    conn: &mut Conn,
    shop: ShopId,
    condition: &Sql,
    codes: &[&CouponCode],
) -> Result<(Vec<Coupon>, Vec<Template>)> {
    let found = Sql::new(" FROM coupons c FORCE INDEX (PRIMARY) WHERE ").part(condition);
    let published = Sql::new("state <> 'draft' AND shop_id = ").value(shop.0);
    let selects = [
        Sql::new("SELECT *").part(&found),
        Sql::new("SELECT t.* FROM (SELECT DISTINCT template_id")
            .part(&found)
            .then(") AS named STRAIGHT_JOIN templates t FORCE INDEX (PRIMARY) ON t.id = template_id WHERE ")
            .part(&published)
            .then(" UNION ALL SELECT * FROM templates FORCE INDEX (by_code_key) WHERE ")
            .part(&published)
            .then(" AND code_key")
            .among(codes.iter().map(|code| code.key())),
    ];
    let [coupons, templates] = Sql::fetch_each(selects, conn).await?;
    Ok((
        coupons.iter().map(rows::from_row).collect::<Result<_>>()?,
        templates.iter().map(templates::from_row).collect::<Result<_>>()?,
    ))
}
