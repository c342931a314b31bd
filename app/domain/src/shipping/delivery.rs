//! Whether a sale's orders are picked up or shipped.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::countries;
use crate::{
    money,
    refusal::{At, Reason, Refusal},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DeliveryMethod)]
pub enum Method {
    Pickup,
    Shipping,
}

/// How a sale's goods reach their buyers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    #[default]
    Pickup,
    /// The fee is charged once an order. The countries are given by their codes.
    Shipping { fee: i64, countries: Vec<String> },
}

impl Delivery {
    /// Validates a sale's three fields. Without `ships_to` it ships within the country `home`.
    pub fn new(
        method: Option<Method>,
        fee: Option<i64>,
        ships_to: Option<&[String]>,
        home: &str,
    ) -> Result<Self, Refusal> {
        let fee = fee.unwrap_or(0);
        if method == Some(Method::Shipping) {
            let countries = ships_to.map_or_else(|| Ok(vec![home.to_owned()]), countries::check);
            let fee = money::price(fee).at("shipping_fee")?;
            return Ok(Self::Shipping { fee, countries: countries.at("ships_to")? });
        }
        match (fee, ships_to) {
            (0, None | Some([])) => Ok(Self::Pickup),
            (0, _) => Err(Reason::OnlyForShipping.at("ships_to")),
            _ => Err(Reason::OnlyForShipping.at("shipping_fee")),
        }
    }

    pub fn is_pickup(&self) -> bool {
        matches!(self, Self::Pickup)
    }

    pub fn is_shipping(&self) -> bool {
        !self.is_pickup()
    }

    pub fn method(&self) -> Method {
        if self.is_pickup() { Method::Pickup } else { Method::Shipping }
    }

    pub fn fee(&self) -> i64 {
        match self {
            Self::Pickup => 0,
            Self::Shipping { fee, .. } => *fee,
        }
    }

    pub fn countries(&self) -> &[String] {
        match self {
            Self::Pickup => &[],
            Self::Shipping { countries, .. } => countries,
        }
    }
}
