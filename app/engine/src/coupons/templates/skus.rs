//! Spells the SKUs that were typed into a coupon's form as the shop's products have them. A checkout
//! compares SKUs exactly, so a coupon for `tea` would never apply to `TEA`.

use std::collections::HashMap;

use dibs_domain::{
    spec::{MAX_SKUS, TemplateInput},
    template_form::TemplateForm,
};
use dibs_infra::{Result, boxed, db::Columns, sql::Sql};

use crate::{coupons::CouponsContext, shops::ManagerAuth};

/// The SKUs of the products that a form may mean, by their lowercase form.
#[derive(Default)]
pub struct SkuSpellings(HashMap<String, Vec<String>>);

impl SkuSpellings {
    /// Respells each SKU that matches exactly one product. Those that the coupon has already
    /// `stored` stay as they are, since the shop's own checkout may spell them so.
    pub fn apply(&self, mut input: TemplateInput, stored: &[String]) -> TemplateInput {
        for sku in input.all_skus_mut() {
            match self.0.get(&sku.to_lowercase()).map(Vec::as_slice) {
                Some([only]) if !stored.contains(sku) => sku.clone_from(only),
                _ => {}
            }
        }
        input
    }
}

/// Reads the SKUs of the shop's products that the form lists in any case.
#[boxed]
pub async fn sku_spellings(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    form: &TemplateForm,
) -> Result<SkuSpellings> {
    let (typed, mut found) = (form.listed_skus(), SkuSpellings::default());
    if typed.is_empty() {
        return Ok(found);
    }
    let select = Sql::new("SELECT sku FROM products WHERE shop_id = ")
        .value(auth.shop().id.0)
        .then(" AND CAST(LOWER(CONVERT(sku USING utf8mb4)) AS BINARY)")
        .among(typed.iter().take(3 * MAX_SKUS).map(|sku| sku.to_lowercase()));
    let rows = select.fetch(&mut *cx.infra.db.conn().await?).await?;
    for row in rows {
        let sku = row.text("sku")?;
        found.0.entry(sku.to_lowercase()).or_default().push(sku.to_owned());
    }
    Ok(found)
}
