//! Templates and coupons, together with what it takes to show them.

use std::sync::Arc;

use dibs_domain::{
    claim::Stock,
    coupon::Coupon,
    shop::Shop,
    spec::Spec,
    template::{State, Template},
};
use serde::{Deserialize, Serialize};

use crate::versions;

/// A drop with the stock and the shop that its page shows.
#[derive(Clone, Debug)]
pub struct DropView {
    pub template: Template,
    pub stock: Stock,
    pub shop: Arc<Shop>,
}

#[derive(Clone, Debug)]
pub struct TemplateWithStock {
    pub template: Template,
    pub stock: Stock,
}

impl TemplateWithStock {
    pub fn version(&self) -> String {
        version(&self.template, self.stock)
    }
}

/// Returns a template's [version](versions). Its stock counts only while it is a draft, since a
/// published template's form leaves the stock alone and so cannot undo a restock.
pub fn version(template: &Template, stock: Stock) -> String {
    // The products' names are not the editor's to change.
    let mut spec = template.spec.clone();
    spec.value.product_names.clear();
    versions::of(&(&spec, (template.state == State::Draft).then_some(stock.total)))
}

impl From<(Template, Stock)> for TemplateWithStock {
    fn from((template, stock): (Template, Stock)) -> Self {
        Self { template, stock }
    }
}

/// A coupon with its template's settings and its shop, for display.
#[derive(Clone, Debug)]
pub struct CouponDetails {
    pub coupon: Coupon,
    pub spec: Spec,
    pub shop: Arc<Shop>,
}

impl CouponDetails {
    /// Returns the address that applies the coupon's own code in the shop's store, if there is one.
    pub fn store_link(&self) -> Option<String> {
        self.spec.own_codes.as_ref()?.link_for(self.coupon.own_code.as_deref()?)
    }
}

/// A template that is no longer a draft, as the caches hold it.
#[derive(Debug, Serialize, Deserialize)]
pub struct PublishedTemplate {
    pub template: Template,
    /// The random code that is sealed into the drop's tickets. It never reaches a client
    /// unencrypted.
    pub(crate) drop_code: [u8; 16],
    /// True if its shop is a test shop. That never changes, so a claim's answer need not read the shop.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_test: bool,
}
