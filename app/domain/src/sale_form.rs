//! The form for a flash sale, with decimal money, local times, minutes, and a row for each offer.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use crate::{
    guards::Guards,
    guards_form, local_time,
    redemption::MAX_HOLD_SECONDS,
    refusal::{At, Refusal},
    sale::{MAX_OFFERS, OfferInput, Sale, SaleInput},
    shipping_form::ShippingForm,
    shop::Shop,
    text,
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
        for (row, offer) in sale.offers.iter().enumerate() {
            let texts = [
                offer.product.sku.clone(),
                shop.currency.typed(offer.price),
                offer.stock.to_string(),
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
    pub fn input_for_edit(&self, old: &SaleInput, shop: &Shop) -> Result<SaleInput, Refusal> {
        Ok(self.input(shop)?.with_guards(guards_form::edited(old.guards(), self.guards())))
    }

    /// Parses the form's numbers. [`Sale::new`] validates the rest, as it does for the JSON API.
    pub fn input(&self, shop: &Shop) -> Result<SaleInput, Refusal> {
        let offer = |(row, [sku, price, stock, per_person]): (usize, [&str; 4])| {
            let per_person = text::filled(per_person).map_or(Ok(1), text::whole_number);
            Ok(OfferInput {
                sku: sku.to_owned(),
                price: shop.currency.read(price).at(&cell_name(row, "price"))?,
                stock: text::whole_number(stock).at(&cell_name(row, "stock"))?,
                per_person: per_person.at(&cell_name(row, "per_person"))?,
            })
        };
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
            offers: self
                .rows()
                .into_iter()
                .enumerate()
                .map(offer)
                .collect::<Result<_, Refusal>>()?,
        })
    }
}
