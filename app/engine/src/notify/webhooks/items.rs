//! The items of webhook messages, other than those that are an API's answer as it stands. Fields may
//! be added here, but never changed or removed.

use dibs_domain::{
    claim::Stock,
    code::CouponCode,
    discount::DiscountInput,
    draw::Allocation,
    id::{DistributionId, OfferId, RedemptionId, SaleId, TemplateId, WebhookId},
    redemption::{Redemption, Refund, RefundedLine},
    reference::Reference,
    spec::Audience,
    template::{Phase, State, Template},
};
use dibs_infra::changes;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::payloads::Coupon;

/// A coupon, with the shop's reference for it.
#[derive(Serialize, ToSchema)]
pub struct CouponItem {
    #[serde(flatten)]
    pub coupon: Coupon,
    /// Null unless the shop issued it under a reference.
    #[serde(rename = "ref")]
    pub reference: Option<Reference>,
}

/// One refund of a redemption.
#[derive(Serialize, ToSchema)]
pub struct RefundItem {
    /// The redemption's id.
    id: RedemptionId,
    /// The redemption's reference.
    #[serde(rename = "ref")]
    reference: Reference,
    /// The refund's own reference.
    refund_ref: Reference,
    amount: i64,
    lines: Vec<RefundedLine>,
    /// The codes that can be used again.
    restored_codes: Vec<CouponCode>,
}

impl RefundItem {
    pub fn of(redemption: &Redemption, refund: Refund) -> Self {
        Self {
            id: redemption.id,
            reference: redemption.reference.clone(),
            refund_ref: refund.reference,
            amount: refund.amount,
            lines: refund.lines,
            restored_codes: refund.restored_codes,
        }
    }
}

/// The result of a distribution.
#[derive(Serialize, ToSchema)]
pub struct DistributionItem {
    pub id: DistributionId,
    pub template_id: TemplateId,
    /// `done`, `cancelled` or `failed`.
    pub status: &'static str,
    pub rows: u32,
    pub issued: u32,
    pub failed: u32,
}

/// The main fields of a template, as they were after its change.
#[derive(Serialize, ToSchema)]
pub struct TemplateItem {
    id: TemplateId,
    name: String,
    discount: DiscountInput,
    audience: Audience,
    allocation: Allocation,
    state: State,
    phase: Phase,
    opens_at: Option<Timestamp>,
    closes_at: Option<Timestamp>,
    stock: u32,
    issued: u32,
    remaining: u32,
    updated_at: Timestamp,
}

impl TemplateItem {
    pub fn of(template: &Template, stock: Stock, now: Timestamp) -> Self {
        let spec = &template.spec;
        Self {
            id: template.id,
            name: spec.name.clone(),
            discount: DiscountInput::from(&spec.value.discount),
            audience: spec.audience,
            allocation: spec.allocation,
            state: template.state,
            phase: template.phase(now),
            opens_at: spec.opens_at,
            closes_at: spec.closes_at,
            stock: stock.total,
            issued: stock.issued,
            remaining: stock.remaining(),
            updated_at: changes::last_change(template.id.0, template.updated_at),
        }
    }
}

/// The end of a drop's draw, or of the draw for one offer of a flash sale.
#[derive(Serialize, ToSchema)]
pub struct DrawItem {
    /// Null for an offer's draw.
    pub template_id: Option<TemplateId>,
    /// Null for a drop's draw, as is `offer_id`.
    pub flash_sale_id: Option<SaleId>,
    pub offer_id: Option<OfferId>,
    pub entries: u32,
    /// How many ranks won at the closing. Null if it was cancelled, as are `seed` and `entries_hash`.
    pub winners: Option<u32>,
    /// SHA-256 of the seed's bytes, in hex.
    pub commitment: String,
    pub seed: Option<String>,
    pub entries_hash: Option<String>,
}

/// The one item of a test, which is about nothing in the shop.
#[derive(Serialize, ToSchema)]
pub struct TestItem {
    pub webhook_id: WebhookId,
}
