//! What this feature's functions are given: connections and other features.

use std::sync::Arc;

use dibs_infra::Infra;

use crate::{coupons::CouponsContext, goods::GoodsContext};

/// The `cx` that this feature's functions take.
#[derive(Clone)]
pub struct ReportsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) goods: Arc<GoodsContext>,
}

impl ReportsContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        coupons: &Arc<CouponsContext>,
        goods: &Arc<GoodsContext>,
    ) -> Arc<Self> {
        Arc::new(Self { infra: infra.clone(), coupons: coupons.clone(), goods: goods.clone() })
    }
}
