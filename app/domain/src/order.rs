//! Flash-sale orders: units of an offer that a shopper has won, and must pay for in time.

use jiff::Timestamp;
use serde::Serialize;
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{
    code::CouponCode,
    id::{AccountId, BranchId, OfferId, OrderId, SaleId},
    reference::Reference,
    refusal::{At, Refusal},
    text,
};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    EnumIter,
    EnumString,
    IntoStaticStr,
    utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = OrderStatus)]
pub enum Status {
    Unpaid,
    Paid,
    Cancelled,
    Expired,
    Refunded,
}

#[derive(Clone, Debug)]
pub struct Order {
    pub id: OrderId,
    pub sale: SaleId,
    pub offer: OfferId,
    pub buyer: AccountId,
    /// The code serves as the order's number, as the content of its QR code, and as its token at
    /// the shop's checkout.
    pub code: CouponCode,
    pub quantity: u32,
    pub total: i64,
    /// The stored status. [`Self::status`] also takes the time into account.
    pub state: Status,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub expires_at: Timestamp,
    pub payment: Option<Payment>,
    /// The hand-over of the goods, which happens at most once. A refund does not undo it.
    pub fulfilment: Option<Fulfilment>,
}

#[derive(Clone, Debug)]
pub struct Payment {
    pub reference: Reference,
    pub time: Timestamp,
    /// The member of staff who recorded the payment, or `None` if an API key or Dibs did.
    pub cashier: Option<AccountId>,
    /// True if it was made in the payment provider's test mode, in which no money moves.
    pub is_test: bool,
}

/// When, where and by whom an order's goods were handed over.
#[derive(Clone, Debug)]
pub struct Fulfilment {
    pub time: Timestamp,
    /// The member of staff who recorded it, if that is known.
    pub by: Option<AccountId>,
    pub branch: Option<BranchId>,
    /// False if the shop's own system recorded it, through the API.
    pub is_at_till: bool,
    /// The reference of the button press that recorded it, if that was at a till.
    pub press: Option<Reference>,
}

impl Order {
    pub fn status(&self, now: Timestamp) -> Status {
        if self.state == Status::Unpaid && now >= self.expires_at {
            Status::Expired
        } else {
            self.state
        }
    }

    pub fn has_test_payment(&self) -> bool {
        self.payment.as_ref().is_some_and(|paid| paid.is_test)
    }

    /// True if the order counts against its offer's stock and its buyer's limits.
    pub fn has_units(&self) -> bool {
        matches!(self.state, Status::Unpaid | Status::Paid)
    }

    /// True if the order is paid and its goods are not yet handed over.
    pub fn awaits_pickup(&self) -> bool {
        self.state == Status::Paid && self.fulfilment.is_none()
    }

    /// True if this press of a till's button, by this cashier, is the one that handed the order over.
    pub fn was_fulfilled_by(&self, press: &Reference, cashier: Option<AccountId>) -> bool {
        self.fulfilment
            .as_ref()
            .is_some_and(|it| it.press.as_ref() == Some(press) && it.by == cashier)
    }

    /// Returns `checkout_url` with the order's token added to its query.
    pub fn checkout_link(&self, checkout_url: &str) -> Option<String> {
        let mut url = url::Url::parse(checkout_url).ok()?;
        url.query_pairs_mut().append_pair("token", self.code.as_str());
        Some(url.into())
    }
}

/// Parses the quantity that a shopper typed. A blank or missing field means one.
pub fn quantity(typed: &str) -> Result<i64, Refusal> {
    text::filled(typed).map_or(Ok(1), text::whole_number).at("quantity")
}
