//! Products that a shop keeps in stock, and the kinds of stock movement.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    id::{PictureId, ProductId, ShopId},
    money, name,
    refusal::{At, Refusal},
    spec::{MAX_NAME_CHARS, MAX_SKU_CHARS, MAX_STOCK},
    text,
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductInput {
    /// Case counts, and it never changes.
    pub sku: String,
    pub name: String,
    pub price: i64,
    pub stock: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Product {
    pub id: ProductId,
    pub shop: ShopId,
    pub sku: String,
    pub name: String,
    pub price: i64,
    pub picture: Option<PictureId>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, EnumString, IntoStaticStr, ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MovementKind {
    Restock,
    /// Lost, broken or miscounted.
    WriteOff,
    Deduction,
    Return,
    /// For a flash sale's offer.
    SetAside,
    /// What an offer did not sell.
    Unsold,
}

impl MovementKind {
    pub fn is_inward(self) -> bool {
        matches!(self, Self::Restock | Self::Return | Self::Unsold)
    }

    /// True if the movement changes the total stock, and not only how much of it is taken.
    pub fn changes_total(self) -> bool {
        matches!(self, Self::Restock | Self::WriteOff)
    }
}

impl Product {
    /// Validates a new product, and returns it with its initial stock.
    pub fn new(id: ProductId, shop: ShopId, input: &ProductInput) -> Result<(Self, u32), Refusal> {
        let sku = name::parse(&input.sku, MAX_SKU_CHARS).at("sku")?;
        let mut product = Self { id, shop, sku, name: String::new(), price: 0, picture: None };
        product.describe(&input.name, input.price)?;
        Ok((product, text::within(input.stock, 0..=MAX_STOCK).at("stock")?))
    }

    pub fn describe(&mut self, name: &str, price: i64) -> Result<(), Refusal> {
        self.name = name::parse(name, MAX_NAME_CHARS).at("name")?;
        self.price = money::price(price).at("price")?;
        Ok(())
    }
}
