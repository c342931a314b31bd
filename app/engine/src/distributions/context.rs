//! What this feature's functions are given: connections, other features, and its own state.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dibs_infra::Infra;

use crate::{coupons::CouponsContext, shops::ShopsContext};

#[derive(Clone)]
pub struct DistributionsContext {
    pub(super) infra: Arc<Infra>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) coupons: Arc<CouponsContext>,
    /// The path of the `dibs` binary, which is run as a child process to read lists.
    pub(super) program: PathBuf,
}

impl DistributionsContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        shops: &Arc<ShopsContext>,
        coupons: &Arc<CouponsContext>,
        program: &Path,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            shops: shops.clone(),
            coupons: coupons.clone(),
            program: program.into(),
        })
    }
}
