//! The folded part of a coupon's form that says on what, when and where it can be used.

use leptos::prelude::*;

use super::essentials::Editor;
use crate::kit::{branches, form};

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const SWITCHES: [&str; 4] = ["first_order_only", "stackable", "holder_only", "restore_on_refund"];
/// The refusals that unfold it.
const ERRORS: [&str; 12] = [
    "discount.get_skus",
    "discount.max_sets",
    "min_spend",
    "min_spend_counts",
    "min_quantity",
    "tags",
    "except_skus",
    "except_tags",
    "hours",
    "branches",
    "applies_to",
    "terms",
];

impl Editor<'_> {
    pub fn conditions(&self) -> AnyView {
        let Self { form, typed, shop, .. } = *self;
        let (language, is_fixed) = (form.language, self.fixed.value.is_some());
        let tick = |name: &str, label| {
            form::checkbox(name, label, typed.ticked.contains_key(name), is_fixed)
        };
        let days = DAYS.map(|day| tick(&format!("day_{day}"), language.say(&format!("day-{day}"))));
        let switches = SWITCHES.map(|name| tick(name, language.say(&format!("field-{name}"))));
        let time = |name, label, typed, error_field| {
            let field = form.field(name, label, typed).error_field(error_field);
            field.kind("time").fixed(is_fixed).input()
        };
        let has_products = !self.is_about_items();
        let fields = view! {
            {self.why_fixed()}
            {self.minimums()}
            {has_products.then(|| self.products("field-skus"))}
            {self.tags_and_exceptions()}
            {self.buy_get_conditions()}
            {form.group("field-weekdays", days.into())}
            <div class="pair">
                {time("hours_from", "field-hours-from", &typed.hours_from, "hours.from")}
                {time("hours_until", "field-hours-until", &typed.hours_until, "hours.until")}
            </div>
            {branches::pick_many(form, shop, &typed.ticked, is_fixed)}
            {form.radios("applies_to", &["goods", "shipping"], &typed.applies_to, is_fixed)}
            {form.error_at("applies_to")}
            {form.group("field-switches", switches.into())}
            {form.field("terms", "field-terms", &typed.terms).fixed(is_fixed).area()}
        };
        let errors = Vec::from_iter(ERRORS.into_iter().chain(has_products.then_some("skus")));
        form.fold("editor-fold-conditions", &errors, fields)
    }

    /// True for a deal that means little without its products, which are then not folded away.
    pub fn is_about_items(&self) -> bool {
        matches!(self.typed.kind.as_str(), "buy_get" | "price")
    }

    pub fn products(&self, label: &'static str) -> AnyView {
        self.form.field("skus", label, &self.typed.skus).fixed(self.fixed.value.is_some()).area()
    }

    fn minimums(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let counts = ["scope", "cart", "cart_after_discounts"];
        view! {
            <div class="pair">
                {self.money("min_spend", "field-min_spend", &typed.min_spend).input()}
                {self.count("min_quantity", "field-min_quantity", &typed.min_quantity).input()}
            </div>
            {form.radios("min_spend_counts", &counts, &typed.min_spend_counts, fixed.value.is_some())}
            {form.error_at("min_spend_counts")}
        }
        .into_any()
    }

    fn tags_and_exceptions(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let list = |name: &'static str, label: &'static str, typed: &str| {
            form.field(name, label, typed).fixed(fixed.value.is_some()).area()
        };
        view! {
            {list("tags", "field-tags", &typed.tags)}
            <div class="pair">
                {list("except_skus", "field-except_skus", &typed.except_skus)}
                {list("except_tags", "field-except_tags", &typed.except_tags)}
            </div>
        }
        .into_any()
    }
}
