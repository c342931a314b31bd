//! What outside programs are told, in the API's answers and in webhooks alike. Fields may be added
//! here, but never changed or removed.

use dibs_domain::{
    code::CouponCode,
    coupon,
    discount::DiscountInput,
    holder::Holder,
    id::{BranchId, CouponId, OfferId, OrderId, RedemptionId, SaleId, TemplateId},
    order, pricing, redemption,
    reference::Reference,
    sale::Sale,
    shipping::{Address, Method, Parcel},
    shop::Shop,
    spec::Spec,
};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Coupon {
    id: CouponId,
    code: CouponCode,
    /// The code from the shop's own store, exactly as it was uploaded. Such a coupon is spent there.
    #[serde(skip_serializing_if = "Option::is_none")]
    own_code: Option<String>,
    template_id: TemplateId,
    /// Its template's name.
    name: String,
    discount: DiscountInput,
    holder: Option<Holder>,
    status: coupon::Status,
    issued_at: Timestamp,
    valid_from: Timestamp,
    expires_at: Timestamp,
    /// When it was issued, changed its status or expired, whichever was last.
    updated_at: Timestamp,
    /// Shows the coupon without sign-in.
    link: String,
    /// True if it is a test shop's, and otherwise left out. A webhook has this on its message.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    test_shop: bool,
}

impl Coupon {
    pub fn of(coupon: &coupon::Coupon, spec: &Spec, now: Timestamp, link: String) -> Self {
        Self {
            id: coupon.id,
            code: coupon.code.clone(),
            own_code: coupon.own_code.clone(),
            template_id: coupon.template,
            name: spec.name.clone(),
            discount: DiscountInput::from(&spec.value.discount),
            holder: coupon.holder.clone(),
            status: coupon.status(now),
            issued_at: coupon.issued_at,
            valid_from: coupon.valid_from,
            expires_at: coupon.expires_at,
            updated_at: coupon.last_change(now),
            link,
            test_shop: false,
        }
    }

    /// Marks it if its shop is a test shop.
    pub fn marked(self, test_shop: bool) -> Self {
        Self { test_shop, ..self }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Price {
    /// Of every line, before coupons.
    subtotal: i64,
    /// Of the codes and the automatic offers together.
    discount: i64,
    total: i64,
    lines: Vec<LineDiscount>,
    /// In the order that they were applied.
    codes: Vec<CodeDiscount>,
    /// The offers that applied with no code.
    automatic: Vec<OfferDiscount>,
}

#[derive(Serialize, ToSchema)]
struct LineDiscount {
    id: Reference,
    discount: i64,
}

#[derive(Serialize, ToSchema)]
struct CodeDiscount {
    code: CouponCode,
    name: String,
    discount: i64,
}

#[derive(Serialize, ToSchema)]
struct OfferDiscount {
    template_id: TemplateId,
    name: String,
    discount: i64,
}

impl Price {
    pub fn of(price: &pricing::Price) -> Self {
        let line = |priced: &pricing::PricedLine| LineDiscount {
            id: priced.line.id.clone(),
            discount: priced.discount,
        };
        let code = |priced: &pricing::PricedCode| CodeDiscount {
            code: priced.code.clone(),
            name: priced.name.clone(),
            discount: priced.discount,
        };
        let offer = |priced: &pricing::PricedOffer| OfferDiscount {
            template_id: priced.template,
            name: priced.name.clone(),
            discount: priced.discount,
        };
        Self {
            subtotal: price.subtotal(),
            discount: price.discount(),
            total: price.total(),
            lines: price.lines.iter().map(line).collect(),
            codes: price.codes.iter().map(code).collect(),
            automatic: price.automatic.iter().map(offer).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Redemption {
    id: RedemptionId,
    #[serde(rename = "ref")]
    reference: Reference,
    status: redemption::Status,
    #[serde(flatten)]
    price: Price,
    /// The sum of its refunds.
    refunded: i64,
    holder: Option<Holder>,
    branch: Option<BranchId>,
    created_at: Timestamp,
    /// When it was last held, confirmed, ended or refunded.
    updated_at: Timestamp,
    held_until: Option<Timestamp>,
    confirmed_at: Option<Timestamp>,
}

impl Redemption {
    pub fn of(redemption: &redemption::Redemption) -> Self {
        Self {
            id: redemption.id,
            reference: redemption.reference.clone(),
            status: redemption.state,
            price: Price::of(&redemption.price),
            refunded: redemption.price.refunded(),
            holder: redemption.holder.clone(),
            branch: redemption.branch,
            created_at: redemption.created_at,
            updated_at: redemption.updated_at,
            held_until: redemption.held_until,
            confirmed_at: redemption.confirmed_at,
        }
    }
}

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
