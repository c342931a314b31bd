//! The form for a flash sale, with decimal money, local times, minutes, and a row for each
//! product, however many sizes it has.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    claim::Stock,
    guards::Guards,
    guards_form, local_time,
    product::Product,
    redemption::MAX_HOLD_SECONDS,
    refusal::{At, Refusal},
    sale::{MAX_OFFERS, Offer, OfferInput, Sale, SaleInput},
    shipping_form::ShippingForm,
    shop::Shop,
    size_lists, text,
};

pub const COLUMNS: [&str; 4] = ["sku", "price", "stock", "per_person"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SaleForm {
    pub name: String,
    pub opens_at: String,
    pub closes_at: String,
    pub pay_minutes: String,
    pub per_person: String,
    pub checkout_url: String,
    #[serde(flatten)]
    pub shipping: ShippingForm,
    pub allocation: String,
    pub who: String,
    pub member_list_id: String,
    /// Holds the ticked checkboxes and the offers' fields, which are named as a refusal names them:
    /// `offers[0].sku`.
    #[serde(flatten)]
    cells: BTreeMap<String, String>,
}

pub fn cell_name(row: usize, column: &str) -> String {
    format!("offers[{row}].{column}")
}

/// Writes the stock cell of a plain product, or of some sizes of one product.
fn typed_stock(counts: &[(&Product, u32)]) -> String {
    match counts {
        [(product, count)] if product.size.is_none() => count.to_string(),
        _ => size_lists::typed(counts.iter().copied()),
    }
}

/// The offers that a form's rows stand for.
#[derive(Default)]
pub struct TypedOffers {
    offers: Vec<OfferInput>,
    /// The row of each offer, and its size.
    origins: Vec<(usize, Option<String>)>,
}

impl TypedOffers {
    /// Returns the form's cell and the size that a refusal's `field`, such as `offers[3].stock`, is about.
    pub fn locate(&self, field: &str) -> Option<(String, Option<&str>)> {
        let (index, column) = field.strip_prefix("offers[")?.split_once("].")?;
        let (row, label) = self.origins.get(index.parse::<usize>().ok()?)?;
        Some((cell_name(*row, column), label.as_deref()))
    }
}

impl SaleForm {
    /// Returns the form for a new sale, which opens at once and closes a day later.
    pub fn blank(shop: &Shop, now: Timestamp) -> Self {
        let minute = |time| shop.time_zone.to_datetime(time).strftime("%Y-%m-%dT%H:%M").to_string();
        Self {
            opens_at: minute(now),
            closes_at: minute(local_time::add_days(now, 1, &shop.time_zone)),
            pay_minutes: "15".into(),
            allocation: "first_come".into(),
            who: "account".into(),
            ..Self::default()
        }
    }

    pub fn of(sale: &Sale, shop: &Shop) -> Self {
        let (who, member_list_id) = guards_form::typed(sale.guards);
        let ticked = sale.guards.simplified().switches();
        let mut cells = BTreeMap::from_iter(ticked.map(|name| (name.into(), "on".into())));
        let share_a_row = |one: &Offer, next: &Offer| {
            (one.product.group(), one.price) == (next.product.group(), next.price)
        };
        for (row, sizes) in sale.offers.chunk_by(share_a_row).enumerate() {
            let offer = &sizes[0];
            let texts = [
                offer.product.sku.clone(),
                shop.currency.typed(offer.price),
                typed_stock(&Vec::from_iter(sizes.iter().map(|it| (&it.product, it.stock)))),
                offer.per_person.to_string(),
            ];
            cells.extend(COLUMNS.map(|column| cell_name(row, column)).into_iter().zip(texts));
        }
        Self {
            name: sale.name.clone(),
            opens_at: local_time::typed(sale.opens_at, &shop.time_zone),
            closes_at: local_time::typed(sale.closes_at, &shop.time_zone),
            pay_minutes: sale.pay_within_seconds.div_ceil(60).to_string(),
            per_person: sale.per_person.map(|most| most.to_string()).unwrap_or_default(),
            checkout_url: sale.checkout_url.clone().unwrap_or_default(),
            shipping: ShippingForm::of(&sale.delivery, shop),
            allocation: <&str>::from(sale.allocation).into(),
            who,
            member_list_id,
            cells,
        }
    }

    /// Fills the first row with all that is in stock of a plain product, or of a product's `sizes`.
    pub fn offering(mut self, sizes: &[(Product, Stock)], shop: &Shop) -> Self {
        let Some((first, _)) = sizes.first() else { return self };
        let counts = Vec::from_iter(sizes.iter().map(|(it, stock)| (it, stock.remaining())));
        let texts = [first.sku.clone(), shop.currency.typed(first.price), typed_stock(&counts)];
        self.cells.extend(COLUMNS.map(|column| cell_name(0, column)).into_iter().zip(texts));
        self
    }

    /// Returns the guards that were chosen, which are not checked yet.
    pub fn guards(&self) -> Guards {
        guards_form::read(&self.who, &self.member_list_id, &self.cells)
    }

    /// Returns the rows that are not empty. A form that is shown again must list only these, so
    /// that a refusal's index points at the right row.
    pub fn rows(&self) -> Vec<[&str; 4]> {
        let row = |row| {
            COLUMNS.map(|column| {
                self.cells.get(&cell_name(row, column)).map_or("", |cell| cell.trim())
            })
        };
        (0..MAX_OFFERS).map(row).filter(|cells| cells.iter().any(|cell| !cell.is_empty())).collect()
    }

    /// Parses the form as an edit of `old`, whose guards are kept if they were left alone.
    pub fn input_for_edit(
        &self,
        old: &SaleInput,
        shop: &Shop,
        sizes: &[Vec<Product>],
    ) -> Result<SaleInput, Refusal> {
        Ok(self.input(shop, sizes)?.with_guards(guards_form::edited(old.guards(), self.guards())))
    }

    /// Parses the rows. `sizes` has, for each of them, all sizes of its product, if that has any.
    pub fn offers(&self, shop: &Shop, sizes: &[Vec<Product>]) -> Result<TypedOffers, Refusal> {
        let mut typed = TypedOffers::default();
        for (row, [named, price, stock, per_person]) in self.rows().into_iter().enumerate() {
            let price = shop.currency.read(price).at(&cell_name(row, "price"))?;
            let counts = match sizes.get(row).filter(|sizes| !sizes.is_empty()) {
                Some(sizes) => size_lists::offered(stock, named, sizes).map(|offered| {
                    Vec::from_iter(offered.into_iter().map(|(size, count)| (Some(size), count)))
                }),
                None => text::whole_number(stock).map(|count| vec![(None, count)]),
            };
            let counts = counts.at(&cell_name(row, "stock"))?;
            let per_person = text::filled(per_person).map_or(Ok(1), text::whole_number);
            let per_person = per_person.at(&cell_name(row, "per_person"))?;
            for (size, stock) in counts {
                let sku = size.map_or(named, |size| size.sku.as_str()).to_owned();
                typed.offers.push(OfferInput { sku, price, stock, per_person });
                typed.origins.push((row, size.and_then(Product::size_label).map(str::to_owned)));
            }
        }
        Ok(typed)
    }

    /// Parses the form's numbers. [`Sale::new`] validates the rest, as it does for the JSON API.
    pub fn input(&self, shop: &Shop, sizes: &[Vec<Product>]) -> Result<SaleInput, Refusal> {
        let minutes = text::whole_number(&self.pay_minutes)
            .and_then(|n| text::within(n, 1..=MAX_HOLD_SECONDS / 60));
        let guards = self.guards();
        Ok(SaleInput {
            name: self.name.clone(),
            opens_at: self.opens_at.clone(),
            closes_at: self.closes_at.clone(),
            pay_within_seconds: i64::from(minutes.at("pay_within_seconds")?) * 60,
            per_person: text::filled(&self.per_person)
                .map(text::whole_number)
                .transpose()
                .at("per_person")?,
            checkout_url: Some(self.checkout_url.clone()),
            delivery: self.shipping.method(),
            shipping_fee: self.shipping.fee(shop)?,
            ships_to: self.shipping.countries(),
            allocation: self.allocation.parse().ok(),
            who: Some(guards.who),
            member_list_id: guards.member_list,
            verified_only: Some(guards.verified_only),
            proof_of_work: Some(guards.proof_of_work),
            offers: self.offers(shop, sizes)?.offers,
        })
    }
}
