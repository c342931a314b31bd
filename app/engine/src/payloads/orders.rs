//! A flash-sale order as JSON.

use dibs_domain::{
    code::CouponCode,
    holder::Holder,
    id::{OfferId, OrderId, SaleId},
    order,
    reference::Reference,
    sale::Sale,
    shipping::{Address, Method, Parcel},
    shop::Shop,
};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Order {
    id: OrderId,
    status: order::Status,
    flash_sale_id: SaleId,
    offer_id: OfferId,
    sku: String,
    quantity: u32,
    /// With the shipping fee.
    total: i64,
    shipping_fee: i64,
    delivery: Method,
    /// Where it is shipped to, from when the buyer gives that until it is deleted.
    address: Option<Address>,
    buyer: Holder,
    /// Unguessable. It is also the order's number for people, and what its QR code holds.
    token: CouponCode,
    /// Where the buyer pays, with the token in its query.
    checkout_url: Option<String>,
    created_at: Timestamp,
    /// When its status, deadline, fulfilment, address or tracking last changed.
    updated_at: Timestamp,
    /// Unless it is paid by then. In a draw it moves on while the winner's message has not left,
    /// for up to an hour.
    expires_at: Timestamp,
    /// True if it was paid in Stripe's test mode, in which no money moves.
    test_mode: bool,
    payment_ref: Option<Reference>,
    paid_at: Option<Timestamp>,
    /// When its goods were handed over or shipped.
    fulfilled_at: Option<Timestamp>,
    carrier: Option<String>,
    tracking: Option<String>,
    /// True if it is a test shop's, and otherwise left out. A webhook has this on its message.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    test_shop: bool,
}

impl Order {
    /// Describes an order without its parcel, as a webhook's message is stored.
    pub fn of(order: &order::Order, sale: &Sale, now: Timestamp) -> Self {
        Self {
            id: order.id,
            status: order.status(now),
            flash_sale_id: order.sale,
            offer_id: order.offer,
            sku: sale.offer(order.offer).map(|offer| offer.product.sku.clone()).unwrap_or_default(),
            quantity: order.quantity,
            total: order.total,
            shipping_fee: sale.delivery.fee(),
            delivery: sale.delivery.method(),
            address: None,
            buyer: Holder::Account(order.buyer),
            token: order.code.clone(),
            checkout_url: sale.checkout_url.as_deref().and_then(|url| order.checkout_link(url)),
            created_at: order.created_at,
            updated_at: order.updated_at,
            expires_at: order.pay_by(sale, now),
            test_mode: order.has_test_payment(),
            payment_ref: order.payment.as_ref().map(|paid| paid.reference.clone()),
            paid_at: order.payment.as_ref().map(|paid| paid.time),
            fulfilled_at: order.fulfilment.as_ref().map(|it| it.time),
            carrier: None,
            tracking: None,
            test_shop: false,
        }
    }

    /// Marks it if its shop is a test shop.
    pub fn in_shop(self, shop: &Shop) -> Self {
        Self { test_shop: shop.is_test, ..self }
    }

    pub fn with_parcel(self, Parcel { address, tracking, .. }: Parcel) -> Self {
        Self { address, carrier: tracking.carrier, tracking: tracking.number, ..self }
    }
}
