//! Products that a shop keeps in stock, and the kinds of stock movement.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    id::{PictureId, ProductId, ShopId},
    money, name,
    refusal::{At, Reason, Refusal},
    size::{self, MAX_SIZES, Size, SizeInput},
    spec::{MAX_NAME_CHARS, MAX_SKU_CHARS, MAX_STOCK},
    text,
};

pub const MAX_DESCRIPTION_CHARS: usize = 2_000;
pub const MAX_PICTURES: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductInput {
    /// Case counts, and it never changes. With `sizes`, it starts the SKU of each that names none.
    pub sku: String,
    pub name: String,
    pub price: i64,
    /// With `sizes`, it is the stock of each that names none.
    pub stock: i64,
    /// Plain text of up to 2,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Up to 30, in the order that shoppers see. Each becomes a product with its own SKU and stock.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<SizeInput>,
}

/// Something with a SKU and a stock: a plain product, or one size of a product. The sizes of one
/// product all have the same name, price, description and pictures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Product {
    pub id: ProductId,
    pub shop: ShopId,
    pub sku: String,
    pub name: String,
    pub price: i64,
    /// The first of its pictures, which lists show.
    pub picture: Option<PictureId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_pictures: Vec<PictureId>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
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
    /// Validates a new product, and returns it with its initial stock. It ignores `input.sizes`.
    pub fn new(id: ProductId, shop: ShopId, input: &ProductInput) -> Result<(Self, u32), Refusal> {
        let mut product = Self {
            id,
            shop,
            sku: name::parse(&input.sku, MAX_SKU_CHARS).at("sku")?,
            name: String::new(),
            price: 0,
            picture: None,
            more_pictures: Vec::new(),
            description: String::new(),
            size: None,
        };
        let description = input.description.as_deref().unwrap_or_default();
        product.describe(&input.name, input.price, description)?;
        Ok((product, text::within(input.stock, 0..=MAX_STOCK).at("stock")?))
    }

    /// Validates a new product, and returns each of its sizes with its initial stock, or just the
    /// product if it has none. `ids` has [`ProductInput::count`] ids, in rising order.
    pub fn in_sizes(
        ids: &[u64],
        shop: ShopId,
        input: &ProductInput,
    ) -> Result<Vec<(Self, u32)>, Refusal> {
        let (model, stock) = Self::new(ProductId(ids[0]), shop, input)?;
        if input.sizes.is_empty() {
            return Ok(vec![(model, stock)]);
        }
        let mut sizes: Vec<(Self, u32)> = Vec::new();
        for (index, (sent, id)) in input.sizes.iter().zip(ids).enumerate() {
            let others = Vec::from_iter(sizes.iter().map(|(other, _)| other));
            let made = model.in_size(ProductId(*id), sent, (&model.sku, stock), &others);
            sizes.push(made.map_err(|refusal| size::in_list(refusal, index))?);
        }
        Ok(sizes)
    }

    /// Validates another size of this product, and returns it with its initial stock. `stem` and
    /// `stock` stand in for what `input` leaves out, and `others` are the sizes that it has so far.
    pub fn in_size(
        &self,
        id: ProductId,
        input: &SizeInput,
        (stem, stock): (&str, u32),
        others: &[&Self],
    ) -> Result<(Self, u32), Refusal> {
        if others.len() >= MAX_SIZES {
            return Err(Reason::TooMany { max: MAX_SIZES as i64 }.at("label"));
        }
        let label = size::label(&input.label, others.iter().filter_map(|it| it.size_label()));
        let label = label.at("label")?;
        let sku = input.sku.clone().unwrap_or_else(|| size::sku(stem, &label));
        let sku = name::parse(&sku, MAX_SKU_CHARS).at("sku")?;
        let stock = text::within(input.stock.unwrap_or(stock.into()), 0..=MAX_STOCK).at("stock")?;
        let size = Some(Size { group: self.group(), label });
        Ok((Self { id, sku, size, ..self.clone() }, stock))
    }

    pub fn describe(&mut self, name: &str, price: i64, description: &str) -> Result<(), Refusal> {
        self.name = name::parse(name, MAX_NAME_CHARS).at("name")?;
        self.price = money::price(price).at("price")?;
        self.description =
            text::paragraphs(description, MAX_DESCRIPTION_CHARS).at("description")?;
        Ok(())
    }

    /// Returns the id that all sizes of a product share. A plain product's is its own.
    pub fn group(&self) -> ProductId {
        self.size.as_ref().map_or(self.id, |size| size.group)
    }

    pub fn size_label(&self) -> Option<&str> {
        self.size.as_ref().map(|size| size.label.as_str())
    }

    /// Returns its name with its size, as in "Air Runner, US 8".
    pub fn title(&self) -> String {
        match self.size_label() {
            Some(label) => format!("{}, {label}", self.name),
            None => self.name.clone(),
        }
    }

    /// Returns all its pictures, in order.
    pub fn pictures(&self) -> Vec<PictureId> {
        self.picture.iter().chain(&self.more_pictures).copied().collect()
    }

    pub fn set_pictures(&mut self, pictures: &[PictureId]) -> Result<(), Refusal> {
        check_picture_count(pictures.len())?;
        self.picture = pictures.first().copied();
        self.more_pictures = pictures.iter().skip(1).copied().collect();
        Ok(())
    }
}

impl ProductInput {
    /// Returns how many products it makes: one for each size, or just one.
    pub fn count(&self) -> Result<usize, Refusal> {
        Ok(text::at_most(&self.sizes, MAX_SIZES).at("sizes")?.len().max(1))
    }
}

pub fn check_picture_count(count: usize) -> Result<(), Refusal> {
    match count > MAX_PICTURES {
        true => Err(Reason::TooManyPictures { max: MAX_PICTURES as i64 }.at("picture")),
        false => Ok(()),
    }
}
