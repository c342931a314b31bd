//! What a discount asks of a cart, besides its SKUs and its minimum spend.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{refusal::Reason, text};

pub const MAX_SKUS: usize = 1_000;
pub const MAX_SKU_CHARS: usize = 64;
/// The most tags on a cart's line, and in each of a template's lists.
pub const MAX_TAGS: usize = 250;
pub const MAX_TAG_CHARS: usize = 255;

/// What counts towards a minimum spend, a tier or the `spend` of `every`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumIter,
    EnumString,
    IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MinSpendCounts {
    /// The goods that the discount applies to, undiscounted.
    #[default]
    Scope,
    /// All the goods, undiscounted.
    Cart,
    /// All the goods, less the discounts that come before this one.
    CartAfterDiscounts,
}

/// They are stored as JSON, so a field may be added, with a default, but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// A line is in scope if its SKU or any of its tags is named.
    pub tags: Vec<String>,
    pub except_skus: Vec<String>,
    pub except_tags: Vec<String>,
    /// The fewest units in scope.
    pub min_quantity: Option<u32>,
    pub first_order_only: bool,
    pub min_spend_counts: MinSpendCounts,
}

impl Conditions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_exceptions(&self) -> bool {
        !self.except_skus.is_empty() || !self.except_tags.is_empty()
    }
}

/// Validates a list of SKUs, and drops repeats.
pub fn skus(typed: Option<&[String]>) -> Result<Vec<String>, Reason> {
    let mut seen = HashSet::new();
    let typed = text::at_most(typed.unwrap_or_default(), MAX_SKUS)?;
    let distinct = typed.iter().filter(|sku| seen.insert(sku.trim()));
    distinct.map(|sku| text::line(sku, MAX_SKU_CHARS)).collect()
}

/// Validates a list of tags, and drops repeats and blanks.
pub fn tags(typed: Option<&[String]>) -> Result<Vec<String>, Reason> {
    let mut seen = HashSet::new();
    let typed = text::at_most(typed.unwrap_or_default(), MAX_TAGS)?;
    let filled = typed.iter().filter_map(|tag| text::filled(tag));
    let distinct = filled.filter(|tag| seen.insert(tag_key(tag)));
    distinct.map(|tag| text::line(tag, MAX_TAG_CHARS)).collect()
}

/// Returns the form in which tags are compared. People type them, so case does not count.
pub fn tag_key(tag: &str) -> String {
    tag.to_lowercase()
}
