//! What this feature's functions are given: connections, other features, and its own state.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, OnceLock},
};

use dibs_domain::account::Email;
use dibs_infra::{Infra, alerts::Alerts, jobs::Registry, redis::Redis};
use sqlx::mysql::MySqlConnectOptions;

use super::nightly::NightlyOptions;
use crate::{
    checkout::CheckoutContext,
    claims::ClaimsContext,
    coupons::CouponsContext,
    distributions::DistributionsContext,
    draws::DrawsContext,
    goods::GoodsContext,
    identity::IdentityContext,
    notify::{NotifyContext, mail::MailText},
    series::SeriesContext,
    shops::ShopsContext,
    stock::gate::Estimate,
};

/// Gives this feature the others that it watches. Unlike their contexts it has no constructor, and
/// is filled in field by field, since it needs so many.
#[derive(Clone)]
pub struct OpsContext {
    pub(crate) infra: Arc<Infra>,
    pub(crate) notify: Arc<NotifyContext>,
    pub(crate) identity: Arc<IdentityContext>,
    pub(crate) shops: Arc<ShopsContext>,
    pub(crate) coupons: Arc<CouponsContext>,
    pub(crate) goods: Arc<GoodsContext>,
    pub(crate) claims: Arc<ClaimsContext>,
    pub(crate) checkout: Arc<CheckoutContext>,
    pub(crate) distributions: Arc<DistributionsContext>,
    pub(crate) draws: Arc<DrawsContext>,
    pub(crate) series: Arc<SeriesContext>,
    pub(crate) jobs: Arc<Registry>,
    pub(crate) state: Arc<OpsState>,
}

/// Holds what this node knows about its own health, and whom it tells.
pub struct OpsState {
    pub(crate) alerts: Alerts,
    /// The address that is mailed about errors in place of the operators, if one is set.
    pub(crate) alert_email: Option<Email>,
    pub(crate) texts: Arc<dyn AlertMail>,
    /// The batches' connection, whose health is reported together with the requests' own.
    pub(crate) batch_redis: Redis,
    pub(crate) suspects: Arc<Suspects>,
    /// The node's name, once its monitor has started.
    pub(crate) name: OnceLock<String>,
    /// How a backup connects to MySQL, which it does outside the pool.
    pub(crate) database: MySqlConnectOptions,
    pub(crate) nightly: NightlyOptions,
    /// Is held while the backups' disk is measured.
    pub(crate) backup_disk_turn: Arc<tokio::sync::Mutex<()>>,
}

impl OpsState {
    pub(crate) fn node_name(&self) -> &str {
        self.name.get().map_or("", String::as_str)
    }
}

/// Holds the gates that were wrong in the reconciler's last round, each with what MySQL had then.
pub type Suspects = Mutex<HashSet<(Estimate, u32)>>;

/// Writes the mail that tells the operator of a node's errors.
pub trait AlertMail: Send + Sync {
    fn alert(&self, node: &str, errors: &dibs_infra::alerts::Digest) -> MailText;
}
