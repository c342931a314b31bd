//! The fields of a coupon's form that can no longer change. They may have become so while the form
//! was open, so they always show what is stored, never what was typed.

use dibs_domain::{shop::Shop, template::State, template_form::TemplateForm};
use dibs_engine::coupons::templates::TemplateWithStock;
use dibs_web::{Language, Problem};
use jiff::Timestamp;

use super::posted::Posted;

/// These lists have the fields' names in the engine's refusals.
const AUDIENCE_FIELDS: [&str; 3] = ["audience", "public_code", "allocation"];
const VALUE_FIELDS: [&str; 17] = [
    "discount",
    "min_spend",
    "min_spend_counts",
    "min_quantity",
    "first_order_only",
    "skus",
    "tags",
    "except_skus",
    "except_tags",
    "terms",
    "applies_to",
    "stackable",
    "holder_only",
    "restore_on_refund",
    "weekdays",
    "hours",
    "branches",
];

#[derive(Clone, Copy, Default)]
pub struct Fixed {
    /// A draft's form keeps its stock after someone else publishes the coupon, so that what was
    /// typed there is either saved or refused.
    pub stock: bool,
    pub audience: bool,
    /// True once the coupon is published, or has any of the shop's own codes.
    pub own_codes: bool,
    /// The message that says why the coupon's value is fixed, if it is.
    pub value: Option<&'static str>,
}

impl Fixed {
    pub fn of(stored: &TemplateWithStock, posted: &Posted, now: Timestamp) -> Self {
        let is_published = stored.template.state != State::Draft;
        let value = match stored.template.is_promised(now) {
            true => Some("reason-fixed_once_entered"),
            false => (stored.stock.issued > 0).then_some("reason-fixed_once_issued"),
        };
        let has_codes = stored.template.spec.own_codes.is_some() && stored.stock.total > 0;
        Self {
            stock: is_published && posted.as_draft.is_none(),
            audience: is_published,
            own_codes: is_published || has_codes,
            value,
        }
    }

    /// Puts the stored values into the fields that are fixed.
    pub fn restore(self, typed: &mut TemplateForm, stored: &TemplateWithStock, shop: &Shop) {
        let stored = TemplateForm::of(&stored.template.spec, stored.stock.total, shop);
        if self.audience {
            typed.restore_audience(&stored);
        }
        if self.own_codes {
            typed.restore_own_codes(&stored);
        }
        if self.value.is_some() {
            typed.restore_value(&stored);
        }
        if self.stock {
            (typed.stock, typed.automatic_stock) = (stored.stock, stored.automatic_stock);
        }
    }

    /// Moves the refusal of a fixed field to the top of the form, and says why the field is fixed.
    /// The field itself has nothing left to mend.
    pub fn explain(self, problem: &mut Problem, language: Language) {
        let field = problem.field.as_deref().and_then(|field| field.split('.').next());
        let why = match field.unwrap_or_default() {
            field if VALUE_FIELDS.contains(&field) => self.value,
            field if AUDIENCE_FIELDS.contains(&field) && self.audience => Some("editor-published"),
            _ => None,
        };
        if let Some(why) = why {
            problem.field = None;
            problem.detail = language.fill("editor-restored", &[("why", language.say(why).into())]);
        }
    }
}
