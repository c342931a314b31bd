//! What outside programs are told, in the API's answers and in webhooks alike. Fields may be added
//! here, but never changed or removed.

use dibs_domain::{
    code::CouponCode,
    coupon,
    holder::Holder,
    id::{BranchId, CouponId, RedemptionId, TemplateId},
    pricing, redemption,
    reference::Reference,
};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Coupon {
    id: CouponId,
    code: CouponCode,
    template_id: TemplateId,
    holder: Option<Holder>,
    status: coupon::Status,
    issued_at: Timestamp,
    valid_from: Timestamp,
    expires_at: Timestamp,
    /// Shows the coupon without sign-in.
    link: String,
}

impl Coupon {
    pub fn of(coupon: &coupon::Coupon, now: Timestamp, link: String) -> Self {
        Self {
            id: coupon.id,
            code: coupon.code.clone(),
            template_id: coupon.template,
            holder: coupon.holder.clone(),
            status: coupon.status(now),
            issued_at: coupon.issued_at,
            valid_from: coupon.valid_from,
            expires_at: coupon.expires_at,
            link,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Price {
    /// Of every line, before coupons.
    subtotal: i64,
    discount: i64,
    total: i64,
    lines: Vec<LineDiscount>,
    /// In the order that they were applied.
    codes: Vec<CodeDiscount>,
}

#[derive(Serialize, ToSchema)]
struct LineDiscount {
    id: Reference,
    discount: i64,
}

#[derive(Serialize, ToSchema)]
struct CodeDiscount {
    code: CouponCode,
    discount: i64,
}

impl Price {
    pub fn of(price: &pricing::Price) -> Self {
        let line = |one: &pricing::PricedLine| LineDiscount {
            id: one.line.id.clone(),
            discount: one.discount,
        };
        let code = |one: &pricing::PricedCode| CodeDiscount {
            code: one.code.clone(),
            discount: one.discount,
        };
        Self {
            subtotal: price.subtotal(),
            discount: price.discount(),
            total: price.total(),
            lines: price.lines.iter().map(line).collect(),
            codes: price.codes.iter().map(code).collect(),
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
    held_until: Option<Timestamp>,
    confirmed_at: Option<Timestamp>,
}

impl Redemption {
    pub fn of(it: &redemption::Redemption) -> Self {
        Self {
            id: it.id,
            reference: it.reference.clone(),
            status: it.state,
            price: Price::of(&it.price),
            refunded: it.price.refunded(),
            holder: it.holder.clone(),
            branch: it.branch,
            created_at: it.created_at,
            held_until: it.held_until,
            confirmed_at: it.confirmed_at,
        }
    }
}
