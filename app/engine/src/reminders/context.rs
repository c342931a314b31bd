//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_infra::Infra;

use crate::{
    coupons::CouponsContext, goods::GoodsContext, identity::IdentityContext, notify::NotifyContext,
};

#[derive(Clone)]
pub struct RemindersContext {
    pub(super) infra: Arc<Infra>,
    pub(super) notify: Arc<NotifyContext>,
    pub(super) identity: Arc<IdentityContext>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) goods: Arc<GoodsContext>,
}

impl RemindersContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        notify: &Arc<NotifyContext>,
        identity: &Arc<IdentityContext>,
        coupons: &Arc<CouponsContext>,
        goods: &Arc<GoodsContext>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            notify: notify.clone(),
            identity: identity.clone(),
            coupons: coupons.clone(),
            goods: goods.clone(),
        })
    }
}
