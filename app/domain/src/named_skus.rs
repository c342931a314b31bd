//! The SKUs that a template names: those that it covers, those that it leaves out, and its gifts.

use crate::{
    discount::{Discount, DiscountInput},
    spec::{SKUS_NAMED, TemplateInput, Value},
};

impl Value {
    /// Returns the products that a buy-and-get discounts in place of those that are bought.
    pub fn gift_skus(&self) -> &[String] {
        match &self.discount {
            Discount::BuyGet(deal) => &deal.get_skus,
            _ => &[],
        }
    }

    /// Returns the SKUs that a coupon's conditions spell out, which are the first few of each list.
    pub fn shown_skus(&self) -> Vec<String> {
        let lists = [&self.skus[..], &self.conditions.except_skus[..], self.gift_skus()];
        lists.into_iter().flat_map(|skus| skus.iter().take(SKUS_NAMED)).cloned().collect()
    }
}

impl TemplateInput {
    pub fn all_skus(mut self) -> Vec<String> {
        self.all_skus_mut().map(std::mem::take).collect()
    }

    pub fn all_skus_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let gifts = match &mut self.discount {
            DiscountInput::BuyGet { get_skus, .. } => get_skus.as_mut(),
            _ => None,
        };
        [self.skus.as_mut(), self.except_skus.as_mut(), gifts].into_iter().flatten().flatten()
    }
}
