//! The part of a sale's form that chooses between pickup and shipping.

use serde::Deserialize;

use crate::{
    refusal::{At, Refusal},
    shipping::{Delivery, Method, countries},
    shop::Shop,
    text,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ShippingForm {
    pub delivery: String,
    pub shipping_fee: String,
    /// Countries' names or codes, with commas between them.
    pub ships_to: String,
}

impl ShippingForm {
    pub fn of(delivery: &Delivery, shop: &Shop) -> Self {
        match delivery {
            Delivery::Pickup => Self::default(),
            Delivery::Shipping { fee, countries: codes } => Self {
                delivery: "shipping".into(),
                shipping_fee: shop.currency.typed(*fee),
                ships_to: countries::typed(codes, shop.language),
            },
        }
    }

    /// Returns the method, if shipping was chosen. Otherwise the other two fields are ignored.
    pub fn method(&self) -> Option<Method> {
        (self.delivery == "shipping").then_some(Method::Shipping)
    }

    pub fn fee(&self, shop: &Shop) -> Result<Option<i64>, Refusal> {
        let typed = self.method().and(text::filled(&self.shipping_fee));
        typed.map(|fee| shop.currency.read(fee)).transpose().at("shipping_fee")
    }

    pub fn countries(&self) -> Option<Vec<String>> {
        self.method().and(text::filled(&self.ships_to)).map(countries::split)
    }
}
