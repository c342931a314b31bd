//! The sizes of a product: their labels and their SKUs.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    id::ProductId,
    name,
    refusal::{Reason, Refusal},
};

pub const MAX_SIZES: usize = 30;
pub const MAX_LABEL_CHARS: usize = 30;

/// Says which size of which product a SKU is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Size {
    /// The id of the product's first size, which all its sizes share.
    pub group: ProductId,
    pub label: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SizeInput {
    /// What shoppers choose, as in `US 8`. Up to 30 characters.
    pub label: String,
    /// By default the product's SKU with the label added, as in `AIR-US8`.
    pub sku: Option<String>,
    pub stock: Option<i64>,
}

/// Validates a size's label, which must differ from those that are `taken`.
pub fn label<'a>(typed: &str, mut taken: impl Iterator<Item = &'a str>) -> Result<String, Reason> {
    let label = name::parse(typed, MAX_LABEL_CHARS)?;
    if taken.any(|other| is_same(other, &label)) { Err(Reason::ListedTwice) } else { Ok(label) }
}

/// True if two labels differ only in case, width or spaces.
pub fn is_same(one: &str, other: &str) -> bool {
    without_spaces(&name::fold(one)) == without_spaces(&name::fold(other))
}

/// Returns the SKU that a size gets unless it is given one.
pub fn sku(stem: &str, label: &str) -> String {
    format!("{stem}-{}", without_spaces(label))
}

/// Returns what [`sku`] made this SKU from, or the whole SKU if it was not made that way.
pub fn stem<'a>(full: &'a str, label: &str) -> &'a str {
    full.strip_suffix(&sku("", label)).unwrap_or(full)
}

/// Moves the refusal of a size's field to that size's place in a product's `sizes`.
pub fn in_list(refusal: Refusal, index: usize) -> Refusal {
    let field = format!("sizes[{index}].{}", refusal.field.as_deref().unwrap_or("label"));
    refusal.at(&field)
}

fn without_spaces(label: &str) -> String {
    label.split_whitespace().collect()
}
