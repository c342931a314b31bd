//! The common deals that a new offer can start from.

use dibs_domain::{
    discount::{DiscountInput, TierInput},
    money::Currency,
    template_form::TemplateForm,
};
use dibs_web::Language;

use crate::kit::icons::Icon;

/// The preset that comes with a headline, since no discount knows that it is about cups.
pub const SECOND_CUP: &str = "second-cup";
/// Each preset's name and icon. Its title is the message `editor-goal-{name}`, as a goal's is.
pub const PRESETS: [(&str, Icon); 5] = [
    ("one-free", Icon::Gift),
    (SECOND_CUP, Icon::Plus),
    ("every", Icon::Repeat),
    ("tiers", Icon::Bag),
    ("price", Icon::Tag),
];

/// Returns the name of the preset that was asked for, if there is one of that name.
pub fn named(asked: &str) -> Option<&'static str> {
    PRESETS.into_iter().map(|(name, _)| name).find(|name| *name == asked)
}

/// Fills a blank form with a preset. Its amounts are in minor units, so that they are of a likely
/// size in a currency with no decimals too.
pub fn fill(form: &mut TemplateForm, preset: &str, language: Language, currency: Currency) {
    let second =
        |percent| DiscountInput::BuyGet { buy: 1, get: 1, percent, max_sets: None, get_skus: None };
    let tier = |min_spend, amount| TierInput { min_spend, amount: Some(amount), percent: None };
    match preset {
        "one-free" => form.show_discount(second(100.0), currency),
        SECOND_CUP => {
            form.show_discount(second(50.0), currency);
            form.headline = language.say("editor-goal-second-cup");
        }
        "every" => {
            let every = DiscountInput::Every { spend: 3_000, amount: 500, cap: None };
            form.show_discount(every, currency);
        }
        "tiers" => {
            let tiers = vec![tier(5_000, 500), tier(10_000, 1_500)];
            form.show_discount(DiscountInput::Tiers { tiers }, currency);
        }
        "price" => form.kind = "price".into(),
        _ => {}
    }
}
