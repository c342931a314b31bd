//! What to take off the shelves for the parcels that are to be packed.

use std::collections::BTreeMap;

use dibs_domain::id::SaleId;
use dibs_engine::goods::shipping::Pick;
use dibs_web::Language;
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::parts;

/// The sale that a list is narrowed to, if any.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SaleQuery {
    pub sale: String,
}

impl SaleQuery {
    pub fn id(&self) -> Option<SaleId> {
        self.sale.parse().ok()
    }

    pub fn narrow<'a>(&self, all: &'a [Pick]) -> Vec<&'a Pick> {
        all.iter().filter(|it| self.id().is_none_or(|id| it.sale == id)).collect()
    }
}

/// Says how many parcels there are.
pub fn summary(language: Language, picks: &[&Pick]) -> String {
    let count: u32 = picks.iter().map(|it| it.parcels).sum();
    language.fill(
        "packing-count",
        &[("count", count.into()), ("parcels", language.count(count).into())],
    )
}

/// Renders the units of each SKU.
pub fn table(language: Language, picks: &[&Pick]) -> AnyView {
    let mut sums = BTreeMap::new();
    for Pick { product, units, .. } in picks.iter().copied() {
        sums.entry(product.id).or_insert((product, 0_u64)).1 += *units;
    }
    let mut rows = Vec::new();
    for (product, units) in sums.into_values() {
        let cells = [product.title(), product.sku.clone(), language.count(units)];
        rows.push(Vec::from(cells.map(IntoAny::into_any)));
    }
    parts::table(
        language,
        "packing-picks",
        &["column-product", "column-sku", "column-quantity"],
        rows,
    )
}
