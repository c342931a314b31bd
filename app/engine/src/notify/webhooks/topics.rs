//! The types of webhook message, and the table of what the items of each are.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};
use utoipa::{
    ToSchema,
    openapi::{RefOr, schema::Schema},
};

use super::items::{CouponItem, DistributionItem, DrawItem, RefundItem, TemplateItem, TestItem};
use crate::payloads::{Order, Redemption};

/// The type of a webhook's message.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr, ToSchema,
)]
pub enum Topic {
    #[serde(rename = "coupon.issued")]
    #[strum(serialize = "coupon.issued")]
    CouponIssued,
    #[serde(rename = "coupon.expired")]
    #[strum(serialize = "coupon.expired")]
    CouponExpired,
    #[serde(rename = "coupon.revoked")]
    #[strum(serialize = "coupon.revoked")]
    CouponRevoked,
    #[serde(rename = "redemption.confirmed")]
    #[strum(serialize = "redemption.confirmed")]
    RedemptionConfirmed,
    #[serde(rename = "redemption.refunded")]
    #[strum(serialize = "redemption.refunded")]
    RedemptionRefunded,
    #[serde(rename = "distribution.finished")]
    #[strum(serialize = "distribution.finished")]
    DistributionFinished,
    #[serde(rename = "order.created")]
    #[strum(serialize = "order.created")]
    OrderCreated,
    #[serde(rename = "order.paid")]
    #[strum(serialize = "order.paid")]
    OrderPaid,
    #[serde(rename = "order.cancelled")]
    #[strum(serialize = "order.cancelled")]
    OrderCancelled,
    #[serde(rename = "order.expired")]
    #[strum(serialize = "order.expired")]
    OrderExpired,
    #[serde(rename = "order.refunded")]
    #[strum(serialize = "order.refunded")]
    OrderRefunded,
    #[serde(rename = "order.fulfilled")]
    #[strum(serialize = "order.fulfilled")]
    OrderFulfilled,
    #[serde(rename = "order.tracking_updated")]
    #[strum(serialize = "order.tracking_updated")]
    OrderTrackingUpdated,
    #[serde(rename = "template.created")]
    #[strum(serialize = "template.created")]
    TemplateCreated,
    #[serde(rename = "template.updated")]
    #[strum(serialize = "template.updated")]
    TemplateUpdated,
    #[serde(rename = "template.published")]
    #[strum(serialize = "template.published")]
    TemplatePublished,
    #[serde(rename = "template.paused")]
    #[strum(serialize = "template.paused")]
    TemplatePaused,
    #[serde(rename = "template.resumed")]
    #[strum(serialize = "template.resumed")]
    TemplateResumed,
    #[serde(rename = "template.ended")]
    #[strum(serialize = "template.ended")]
    TemplateEnded,
    #[serde(rename = "draw.drawn")]
    #[strum(serialize = "draw.drawn")]
    DrawDrawn,
    #[serde(rename = "draw.cancelled")]
    #[strum(serialize = "draw.cancelled")]
    DrawCancelled,
    #[serde(rename = "webhook.test")]
    #[strum(serialize = "webhook.test")]
    WebhookTest,
}

/// Describes the items of one topic's messages, for the OpenAPI document.
pub struct Payload {
    /// Says what has happened.
    pub summary: &'static str,
    /// The name of an item's schema, which is among `schemas`.
    pub item: String,
    /// An item's schema and all that it refers to, by name.
    pub schemas: Vec<(String, RefOr<Schema>)>,
}

impl Topic {
    /// Returns what this topic's messages hold.
    #[rustfmt::skip]
    pub fn payload(self) -> Payload {
        match self {
            Self::CouponIssued => of::<CouponItem>("Coupons were issued"),
            Self::CouponExpired => of::<CouponItem>("Unused coupons expired"),
            Self::CouponRevoked => of::<CouponItem>("Coupons were revoked"),
            Self::RedemptionConfirmed => of::<Redemption>("Orders used their coupons"),
            Self::RedemptionRefunded => of::<RefundItem>("Units were returned, or a till undid a redemption"),
            Self::DistributionFinished => of::<DistributionItem>("A distribution is done, was cancelled or failed"),
            Self::OrderCreated => of::<Order>("Orders were placed"),
            Self::OrderPaid => of::<Order>("Orders were paid"),
            Self::OrderCancelled => of::<Order>("Unpaid orders were cancelled"),
            Self::OrderExpired => of::<Order>("Orders were not paid in time"),
            Self::OrderRefunded => of::<Order>("Paid orders were refunded"),
            Self::OrderFulfilled => of::<Order>("Orders were handed over or shipped"),
            Self::OrderTrackingUpdated => of::<Order>("Shipped orders got another carrier or number"),
            Self::TemplateCreated => of::<TemplateItem>("A draft was made"),
            Self::TemplateUpdated => of::<TemplateItem>("A template was edited or restocked"),
            Self::TemplatePublished => of::<TemplateItem>("A draft was published"),
            Self::TemplatePaused => of::<TemplateItem>("A template was paused"),
            Self::TemplateResumed => of::<TemplateItem>("A template was resumed"),
            Self::TemplateEnded => of::<TemplateItem>("A template was ended"),
            Self::DrawDrawn => of::<DrawItem>("A draw's winners have their prizes"),
            Self::DrawCancelled => of::<DrawItem>("A draw was called off"),
            Self::WebhookTest => of::<TestItem>("Someone asked for a test"),
        }
    }
}

fn of<Item: ToSchema>(summary: &'static str) -> Payload {
    let item = Item::name().into_owned();
    let mut schemas = vec![(item.clone(), Item::schema())];
    Item::schemas(&mut schemas);
    Payload { summary, item, schemas }
}
