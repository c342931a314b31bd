//! The fields of a coupon's form that state its discount. The style sheet shows those of the kind
//! that is chosen.

use leptos::prelude::*;

use super::essentials::Editor;
use crate::kit::form;

const KINDS: [&str; 7] = ["amount", "percent", "free_item", "buy_get", "every", "tiers", "price"];

impl Editor<'_> {
    pub fn discount(&self) -> AnyView {
        let Self { form, typed, .. } = *self;
        let is_fixed = self.fixed.value.is_some();
        let (label, unit) =
            if typed.is_in_zhe() { ("editor-zhe", "折") } else { ("field-percent", "%") };
        let percent = form.field("percent", label, &typed.percent).error_field("discount.percent");
        let spend = self.money("every_spend", "deal-every-spend", &typed.every_spend);
        let amount = self.money("amount", "field-amount", &typed.amount);
        let cap = self.money("cap", "field-cap", &typed.cap);
        let item_value = self.money("item_value", "field-item_value", &typed.item_value);
        view! {
            {self.why_fixed()}
            {form.radios("kind", &KINDS, &typed.kind, is_fixed)}
            {form.error_at("discount")}
            <div class="for-every">{spend.error_field("discount.spend").input()}</div>
            <div class="for-amount">{amount.error_field("discount.amount").input()}</div>
            {self.buy_get()}
            <div class="for-percent">
                {form::hidden(&[("percent_unit", typed.percent_unit.as_str())])}
                {percent.keypad("decimal").unit(unit).fixed(is_fixed).input()}
            </div>
            <div class="for-capped">{cap.error_field("discount.cap").input()}</div>
            <div class="for-free">{item_value.fixed(false).input()}</div>
            {self.tiers()}
            {self.special_price()}
        }
        .into_any()
    }

    fn buy_get(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let buy = self.count("buy", "deal-buy", &typed.buy).error_field("discount.buy");
        let get = self.count("get", "deal-get", &typed.get).error_field("discount.get");
        let rewards = ["free", "half", "percent"];
        view! {
            <div class="stack for-buy-get">
                <div class="deal-row">{buy.input()}{get.input()}</div>
                {form.radios("reward", &rewards, &typed.reward, fixed.value.is_some())}
            </div>
        }
        .into_any()
    }

    /// Renders the settings of a buy-and-get that few shops need.
    pub fn buy_get_conditions(&self) -> AnyView {
        let Self { form, typed, fixed, .. } = *self;
        let gifts = form.field("get_skus", "deal-gifts", &typed.get_skus);
        let sets = self.count("max_sets", "deal-max-sets", &typed.max_sets);
        view! {
            <div class="stack for-buy-get">
                {gifts.error_field("discount.get_skus").fixed(fixed.value.is_some()).area()}
                {sets.error_field("discount.max_sets").input()}
            </div>
        }
        .into_any()
    }

    fn special_price(&self) -> AnyView {
        let price = self.money("unit_price", "deal-unit-price", &self.typed.unit_price);
        let units = self.count("max_units", "deal-max-units", &self.typed.max_units);
        view! {
            <div class="pair for-price">
                {price.error_field("discount.unit_price").input()}
                {units.error_field("discount.max_units").input()}
            </div>
        }
        .into_any()
    }
}
