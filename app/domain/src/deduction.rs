//! Stock deductions: a shop's own system takes units out under a reference, and may return them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    cart::MAX_LINES,
    reference::Reference,
    refusal::{At, Code, Reason, Refusal},
    spec::{MAX_SKU_CHARS, MAX_STOCK},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Units {
    pub sku: String,
    pub quantity: i64,
}

/// The quantities that a request asks for, summed by SKU. Neither the order of its lines nor how a
/// SKU was split over them matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestedUnits(BTreeMap<String, RequestedLine>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RequestedLine {
    quantity: u32,
    /// The index of the SKU's first line in the request, which a refusal names.
    index: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Deduction {
    #[serde(rename = "ref")]
    pub reference: Reference,
    /// One for each SKU, in their order.
    pub lines: Vec<DeductedLine>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeductedLine {
    pub sku: String,
    pub quantity: u32,
    pub returned: u32,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Return {
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub lines: Vec<Units>,
}

impl RequestedUnits {
    pub fn read(lines: &[Units]) -> Result<Self, Refusal> {
        text::at_most(text::at_least_one(lines).at("lines")?, MAX_LINES).at("lines")?;
        let mut wanted = BTreeMap::new();
        for (index, line) in lines.iter().enumerate() {
            let at = |name: &'static str| {
                move |reason: Reason| reason.at(&format!("lines[{index}].{name}"))
            };
            let sku = text::line(&line.sku, MAX_SKU_CHARS).map_err(at("sku"))?;
            let want = wanted.entry(sku).or_insert(RequestedLine { quantity: 0, index });
            want.quantity += text::within(line.quantity, 1..=MAX_STOCK - want.quantity)
                .map_err(at("quantity"))?;
        }
        Ok(Self(wanted))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u32)> {
        self.0.iter().map(|(sku, want)| (sku.as_str(), want.quantity))
    }

    pub fn units(&self) -> Vec<Units> {
        self.iter()
            .map(|(sku, quantity)| Units { sku: sku.to_owned(), quantity: quantity.into() })
            .collect()
    }

    /// Checks that every SKU has enough stock, since a deduction is all or nothing. `available`
    /// returns `None` for a SKU that the shop doesn't have.
    pub fn allow(&self, available: impl Fn(&str) -> Option<u32>) -> Result<(), Refusal> {
        if let Some((_, want)) = self.0.iter().find(|(sku, _)| available(sku).is_none()) {
            return Err(want.refuse(Code::NotFound, Reason::UnknownSku, "sku"));
        }
        self.within(
            |sku| available(sku).unwrap_or(0),
            Code::SoldOut,
            |count| Reason::NotEnoughStock { count },
        )
    }

    fn within(
        &self,
        most: impl Fn(&str) -> u32,
        code: Code,
        reason: fn(i64) -> Reason,
    ) -> Result<(), Refusal> {
        match self.0.iter().find(|(sku, want)| want.quantity > most(sku)) {
            Some((sku, want)) => Err(want.refuse(code, reason(most(sku).into()), "quantity")),
            None => Ok(()),
        }
    }
}

impl RequestedLine {
    fn refuse(self, code: Code, reason: Reason, field: &str) -> Refusal {
        code.because(reason).at(&format!("lines[{}].{field}", self.index))
    }
}

impl Deduction {
    pub fn new(reference: Reference, wanted: &RequestedUnits, created_at: Timestamp) -> Self {
        let line = |(sku, quantity): (&str, u32)| DeductedLine {
            sku: sku.to_owned(),
            quantity,
            returned: 0,
        };
        Self { reference, lines: wanted.iter().map(line).collect(), created_at }
    }

    /// True if `wanted` asks for the same units, which tells a retry from a reused reference.
    pub fn matches_request(&self, wanted: &RequestedUnits) -> bool {
        self.lines.iter().map(|line| (line.sku.as_str(), line.quantity)).eq(wanted.iter())
    }

    /// Records a return, which may not exceed the units that are still out. A refusal changes
    /// nothing.
    pub fn take_back(&mut self, wanted: &RequestedUnits) -> Result<(), Refusal> {
        let out = |sku: &str| {
            let place = self.lines.binary_search_by(|line| line.sku.as_str().cmp(sku));
            place.map_or(0, |at| self.lines[at].quantity - self.lines[at].returned)
        };
        wanted.within(out, Code::ExceedsOriginal, |count| Reason::OnlySoManyOut { count })?;
        for line in &mut self.lines {
            line.returned += wanted.0.get(&line.sku).map_or(0, |want| want.quantity);
        }
        Ok(())
    }
}
