//! The form for a new product, with decimal money, and one field each for all its sizes, their SKUs
//! and their stock.

use serde::Deserialize;

use crate::{
    product::ProductInput,
    refusal::{At, Reason, Refusal},
    shop::Shop,
    size::SizeInput,
    size_lists, text,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProductForm {
    pub name: String,
    pub price: String,
    pub description: String,
    pub sizes: String,
    pub sku: String,
    pub stock: String,
}

impl ProductForm {
    /// Parses the form's numbers and lists. The rest is validated as it is for the JSON API.
    pub fn input(&self, shop: &Shop) -> Result<ProductInput, Refusal> {
        let mut input = ProductInput {
            sku: self.sku.clone(),
            name: self.name.clone(),
            price: shop.currency.read(&self.price).at("price")?,
            description: text::filled(&self.description).map(str::to_owned),
            ..ProductInput::default()
        };
        let labels = size_lists::labels(&self.sizes);
        if labels.is_empty() {
            input.stock = text::whole_number(&self.stock).at("stock")?;
            return Ok(input);
        }
        let skus = size_lists::split(&self.sku);
        if skus.len() > 1 && skus.len() != labels.len() {
            return Err(Reason::OneForEachSize { count: labels.len() as i64 }.at("sku"));
        }
        let counts = size_lists::counts(&self.stock, labels.len()).at("stock")?;
        (input.sku, input.stock) = (skus.first().cloned().unwrap_or_default(), counts[0]);
        let size = |(index, label): (usize, String)| SizeInput {
            label,
            sku: skus.get(index).filter(|_| skus.len() > 1).cloned(),
            stock: counts.get(index).copied(),
        };
        input.sizes = labels.into_iter().enumerate().map(size).collect();
        Ok(input)
    }

    /// Returns the form's field and the size that a refusal's `field`, such as `sizes[1].sku`, is about.
    pub fn locate(&self, field: &str) -> Option<(String, String)> {
        let (index, part) = field.strip_prefix("sizes[")?.split_once("].")?;
        let label = size_lists::labels(&self.sizes).into_iter().nth(index.parse().ok()?)?;
        Some((if part == "label" { "sizes" } else { part }.to_owned(), label))
    }
}

/// Reads the label of one size to add. A list is refused, since it would become a single size that
/// can never be removed.
pub fn one_label(typed: &str) -> Result<String, Reason> {
    // With another separator after it, the comma of `42,5` counts as a decimal mark.
    match size_lists::labels(&format!("{typed};")).len() {
        0 | 1 => Ok(typed.to_owned()),
        _ => Err(Reason::OneSizeAtATime),
    }
}
