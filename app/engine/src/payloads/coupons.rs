//! A coupon as JSON.

use dibs_domain::{
    code::CouponCode,
    coupon,
    discount::DiscountInput,
    holder::Holder,
    id::{CouponId, TemplateId},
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
