//! The form for a template, with decimal money, local times and a list of SKUs in one field.

mod choices;
mod discount;
mod limits;
mod lists;
mod percent;
mod reading;
mod showing;
mod tiers;

use std::collections::BTreeMap;

use serde::Deserialize;

pub(crate) use self::lists::listed;
pub use self::tiers::TierRow;
use crate::{refusal::Reason, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct TemplateForm {
    pub name: String,
    pub headline: String,
    /// The kind of discount: `amount`, `percent`, `free_item`, `buy_get`, `every`, `tiers` or `price`.
    pub kind: String,
    pub amount: String,
    pub percent: String,
    /// This is `zhe` if `percent` is in [折](crate::zhe), and otherwise it is the percentage off.
    pub percent_unit: String,
    pub cap: String,
    pub item_value: String,
    pub every_spend: String,
    pub buy: String,
    pub get: String,
    /// What a buy-and-get gives: `free`, `half`, or the `percent` that is typed.
    pub reward: String,
    pub max_sets: String,
    pub get_skus: String,
    pub unit_price: String,
    pub max_units: String,
    pub min_spend: String,
    pub min_spend_counts: String,
    pub min_quantity: String,
    pub skus: String,
    pub tags: String,
    pub except_skus: String,
    pub except_tags: String,
    pub terms: String,
    /// The audience: `drop`, `private`, `code` or `automatic`.
    pub audience: String,
    pub public_code: String,
    pub allocation: String,
    pub who: String,
    pub member_list_id: String,
    pub expiry_notice_days: String,
    pub stock: String,
    pub per_person: String,
    /// An automatic offer has these two in place of the two above, so that it starts with no limits.
    pub automatic_stock: String,
    pub automatic_per_person: String,
    pub budget: String,
    pub own_code_link: String,
    /// `now`, `later` or `weekly`. A form that offers no such choice leaves it to `opens_at`.
    pub opens_when: String,
    pub repeat_time: String,
    pub repeat_minutes: String,
    pub opens_at: String,
    pub closes_at: String,
    pub valid_from: String,
    /// How long a coupon lasts, counted in `valid_unit`, which is `days` or `hours`.
    pub valid_for: String,
    pub valid_unit: String,
    pub valid_until: String,
    pub applies_to: String,
    pub hours_from: String,
    pub hours_until: String,
    /// The ticked checkboxes, such as `stackable`, `day_mon` or `branch_123`, the typed branches
    /// and the [tiers](TierRow).
    #[serde(flatten)]
    pub ticked: BTreeMap<String, String>,
}

impl TemplateForm {
    /// Returns the form for a new template, with its defaults.
    pub fn blank() -> Self {
        Self {
            kind: "amount".into(),
            buy: "1".into(),
            get: "1".into(),
            reward: "free".into(),
            min_spend_counts: "scope".into(),
            audience: "drop".into(),
            allocation: "first_come".into(),
            who: "anyone".into(),
            stock: "100".into(),
            per_person: "1".into(),
            opens_when: "now".into(),
            valid_unit: "days".into(),
            applies_to: "goods".into(),
            ticked: [("restore_on_refund".into(), "on".into())].into(),
            ..Self::default()
        }
    }

    /// Returns a form of only what a coupon's face shows, so that a mistake in the rest cannot
    /// keep the face from being previewed, or a cart from being tried.
    pub fn face_only(&self, name: &str) -> Self {
        let mut form = Self {
            name: name.to_owned(),
            stock: "1".into(),
            per_person: "1".into(),
            audience: "private".into(),
            expiry_notice_days: String::new(),
            ..self.clone()
        };
        form.ticked.remove(Self::OWN_CODES);
        if self.is_shared() {
            form.valid_for.clear();
        }
        form
    }
}

/// Reads a count that may be left empty.
fn optional_count(typed: &str) -> Result<Option<i64>, Reason> {
    text::filled(typed).map(text::whole_number).transpose()
}

fn typed_count(count: Option<impl ToString>) -> String {
    count.map(|count| count.to_string()).unwrap_or_default()
}
