//! Reads the coupons and the templates that a batch of checkouts names.

use std::collections::{BTreeSet, HashSet};

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, ShopId, TemplateId},
    template::Template,
};
use dibs_infra::{Result, db::Conn, sql::Sql};

use super::{
    store::{codes::CodeMatches, rows},
    templates,
};

/// Returns the shop's coupons that have one of the `typed` codes or one of the `ids`. Beside them it
/// returns the shop's templates, other than drafts, that issued one of those or have a typed code as
/// their public code.
pub async fn for_checkout(
    conn: &mut Conn,
    shop: ShopId,
    typed: &CodeMatches,
    ids: &HashSet<CouponId>,
) -> Result<(Vec<Coupon>, Vec<Template>)> {
    let candidates = Vec::from_iter(typed.candidates().iter().chain(ids).copied());
    let mut coupons = Vec::new();
    if !candidates.is_empty() {
        coupons = rows::by_ids(conn, &candidates).await?;
        coupons.retain(|coupon| ids.contains(&coupon.id) || typed.accepts(coupon));
    }

    let published = Sql::new(" WHERE state <> 'draft' AND shop_id = ").value(shop.0);
    let issuers = BTreeSet::from_iter(coupons.iter().map(|coupon| coupon.template.0));
    let by_id = (!issuers.is_empty()).then(|| {
        let select = Sql::new("SELECT * FROM templates FORCE INDEX (PRIMARY)").part(&published);
        select.then(" AND id").among(issuers)
    });
    let by_code = (!typed.codes().is_empty()).then(|| {
        let select = Sql::new("SELECT * FROM templates FORCE INDEX (by_code_key)").part(&published);
        select.then(" AND code_key").among(typed.codes().iter().map(|code| code.key()))
    });
    let selects = by_id.into_iter().chain(by_code);
    let Some(select) = selects.reduce(|first, next| first.then(" UNION ALL ").part(&next)) else {
        return Ok((Vec::new(), Vec::new()));
    };
    let templates: Vec<Template> =
        select.fetch(conn).await?.iter().map(templates::from_row).collect::<Result<_>>()?;
    let own: HashSet<TemplateId> = templates.iter().map(|template| template.id).collect();
    coupons.retain(|coupon| own.contains(&coupon.template));
    Ok((coupons, templates))
}
