//! The fields of a template's form that each hold a list of SKUs or of tags.

use super::TemplateForm;
use crate::{discount::DiscountInput, spec::TemplateInput, text};

/// Splits a field at line breaks, commas and the like. An empty one gives `None`.
pub fn listed(typed: &str) -> Option<Vec<String>> {
    let parts = typed.split(['\n', '\t', ',', ';', '，', '；', '、']);
    let items = Vec::from_iter(parts.filter_map(text::filled).map(str::to_owned));
    (!items.is_empty()).then_some(items)
}

impl TemplateForm {
    /// Returns the SKUs of all its fields: those that are covered, left out, and given.
    pub fn listed_skus(&self) -> Vec<String> {
        let fields = [&self.skus, &self.except_skus, &self.get_skus];
        fields.into_iter().filter_map(|typed| listed(typed)).flatten().collect()
    }

    /// Gives `new` each list of `old` that is still typed as it was `shown`.
    pub(super) fn keep_untouched_lists(
        &self,
        shown: &Self,
        new: &mut TemplateInput,
        old: &TemplateInput,
    ) {
        let mut lists = vec![
            (&self.skus, &shown.skus, &mut new.skus, &old.skus),
            (&self.tags, &shown.tags, &mut new.tags, &old.tags),
            (&self.except_skus, &shown.except_skus, &mut new.except_skus, &old.except_skus),
            (&self.except_tags, &shown.except_tags, &mut new.except_tags, &old.except_tags),
        ];
        if let DiscountInput::BuyGet { get_skus: new, .. } = &mut new.discount
            && let DiscountInput::BuyGet { get_skus: old, .. } = &old.discount
        {
            lists.push((&self.get_skus, &shown.get_skus, new, old));
        }
        for (typed, shown, new, old) in lists {
            if typed.lines().eq(shown.lines()) {
                new.clone_from(old);
            }
        }
    }
}
