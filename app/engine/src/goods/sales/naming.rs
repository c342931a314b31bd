//! Finds the products that a sale's offers name, and makes those that the shop does not have yet.

use dibs_domain::{
    id::ProductId,
    product::{Product, ProductInput},
    refusal::Refusal,
    sale::SaleInput,
    sale_form::cell_name,
    spec::MAX_SKU_CHARS,
    text,
};
use dibs_infra::{Error, Result, db::Tx, public_ids};

use crate::{
    goods::{GoodsContext, products},
    shops::ManagerAuth,
};

/// How the `sku` of each of a sale's offers is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// It must be a product's SKU.
    Sku,
    /// It is a SKU, a product's name, or the name of a product to make. A sale with no name takes
    /// that of its first product.
    Typed,
}

/// The ids for a new product and its line in the activity log, for each offer that may need them.
pub struct SpareIds(Vec<(u64, u64)>);

impl SpareIds {
    pub async fn take(cx: &GoodsContext, naming: Naming, offers: usize) -> Result<Self> {
        if naming == Naming::Sku {
            return Ok(Self(Vec::new()));
        }
        let (products, lines) =
            (cx.infra.ids.take(offers).await?, cx.infra.ids.take(offers).await?);
        public_ids::record_ahead(&cx.infra.db, &products).await?;
        Ok(Self(products.into_iter().zip(lines).collect()))
    }

    /// Returns `input` with a SKU for each typed product. A new product gets the offer's price and
    /// units, and its name as its SKU.
    pub async fn resolve(
        self,
        tx: &mut Tx,
        auth: &ManagerAuth,
        mut input: SaleInput,
    ) -> Result<SaleInput> {
        let shop = auth.shop().id;
        for (row, (id, activity_id)) in self.0.into_iter().enumerate() {
            let Some(offer) = input.offers.get_mut(row) else { break };
            let product = match products::called(tx, shop, offer.sku.trim()).await? {
                Some(product) => product,
                None => {
                    let name = offer.sku.trim().to_owned();
                    let sku = name.chars().take(MAX_SKU_CHARS).collect();
                    let (price, stock) = (offer.price, offer.stock);
                    let new = ProductInput { sku, name, price, stock, ..ProductInput::default() };
                    let (product, units) = Product::new(ProductId(id), shop, &new)
                        .map_err(|refusal| in_row(refusal, row))?;
                    let added = products::add(tx, auth, &product, units, activity_id).await;
                    added.map_err(|error| match error {
                        Error::Refused(refusal) => Error::from(in_row(refusal, row)),
                        failure => failure,
                    })?;
                    product
                }
            };
            offer.sku = product.sku;
            if text::filled(&input.name).is_none() {
                input.name = product.name;
            }
        }
        Ok(input)
    }
}

/// Moves the refusal of a new product to the offer's field that it came from.
fn in_row(refusal: Refusal, row: usize) -> Refusal {
    let column = refusal.field.as_deref().filter(|field| matches!(*field, "price" | "stock"));
    let field = cell_name(row, column.unwrap_or("sku"));
    refusal.at(&field)
}
