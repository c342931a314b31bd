//! A shopper's coupons.

use std::sync::Arc;

use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, Shelf},
    holder::Holder,
    id::{AccountId, TemplateId},
    shop::Shop,
    spec::Spec,
};

use crate::{
    Engine, Page, Paged, Result,
    owners::{coupons, shops, templates},
};

/// A coupon with what it takes to show it.
#[derive(Clone, Debug)]
pub struct Described {
    pub coupon: Coupon,
    pub spec: Spec,
    pub shop: Arc<Shop>,
}

/// Newest first; with no shelf, all of them.
pub async fn list(
    engine: &Engine,
    account: AccountId,
    shelf: Option<Shelf>,
    page: Page,
) -> Result<Paged<Coupon>> {
    coupons::wallet::list(engine, account, shelf, page).await
}

/// The newest `most` that an account holds of one template.
pub async fn wins(engine: &Engine, account: AccountId, id: TemplateId, most: u32) -> Result<Vec<Coupon>> {
    coupons::of_holder(&mut *engine.db.conn().await?, id, &Holder::Account(account), most).await
}

/// What a private link shows. Knowing the code is the authority.
pub async fn by_code(engine: &Engine, code: &CouponCode) -> Result<Coupon> {
    coupons::by_code(&mut *engine.db.conn().await?, code).await
}

pub async fn describe(engine: &Engine, coupon: Coupon) -> Result<Described> {
    let template = &templates::published(engine, coupon.template).await?.template;
    Ok(Described { coupon, spec: template.spec.clone(), shop: shops::get(engine, template.shop).await? })
}
