//! A priced cart and a redemption as JSON.

use dibs_domain::{
    code::CouponCode,
    holder::Holder,
    id::{BranchId, RedemptionId, TemplateId},
    pricing, redemption,
    reference::Reference,
};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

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
