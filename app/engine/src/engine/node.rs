//! What a node has only one of: its connections, and each feature's caches and queues.

use std::sync::Arc;

use dibs_domain::{
    claim::Stock,
    id::{SeriesId, StockId},
};
use dibs_infra::{
    ConnectionOptions, Connections, cache::LocalCache, http_client::WebhookClient, mailer::Mailer,
    passwords::PasswordHashers,
};

use super::options::Options;
use crate::{
    checkout::CheckoutQueues,
    claims::ClaimState,
    coupons::CouponCaches,
    draws::DrawsState,
    goods::GoodsState,
    identity::sessions::SessionCache,
    ops::OpsState,
    series::{self, CurrentDrop},
    shops::ShopCaches,
    short_links::LinkCaches,
    stock,
};

/// The state that all of a node's engines share, whichever connections they use.
pub struct NodeState {
    pub options: Options,
    pub connections: Connections,
    pub mailer: Arc<Mailer>,
    pub webhook_client: Arc<WebhookClient>,
    pub password_hashers: Arc<PasswordHashers>,
    pub sessions: Arc<SessionCache>,
    pub shops: Arc<ShopCaches>,
    pub short_links: Arc<LinkCaches>,
    pub stock: LocalCache<StockId, Stock>,
    pub coupons: Arc<CouponCaches>,
    pub goods: Arc<GoodsState>,
    pub claims: Arc<ClaimState>,
    pub checkout: Arc<CheckoutQueues>,
    pub draws: Arc<DrawsState>,
    pub series: LocalCache<SeriesId, CurrentDrop>,
    pub ops: Arc<OpsState>,
}

impl NodeState {
    /// Connects, and makes the caches on the requests' connections and the queues on the batches'.
    pub async fn open(options: Options) -> anyhow::Result<Self> {
        let connections = Connections::open(ConnectionOptions {
            database: &options.database,
            replica: options.replica.as_ref(),
            redis: &options.redis,
            redis_prefix: &options.redis_prefix,
            secret: &options.secret,
            clock: &options.clock,
        })
        .await?;
        let Connections { requests, batches, .. } = &connections;
        Ok(Self {
            mailer: Arc::new(Mailer::new(&options.mail)?),
            webhook_client: Arc::new(WebhookClient::new(&options.webhook_networks)),
            password_hashers: Arc::default(),
            sessions: Arc::new(SessionCache::new(requests)),
            shops: Arc::new(ShopCaches::new(requests)),
            short_links: Arc::new(LinkCaches::new(requests)),
            stock: stock::new_cache(requests),
            coupons: Arc::new(CouponCaches::new(requests)),
            goods: Arc::new(GoodsState::new(batches)),
            claims: Arc::new(ClaimState::new(batches)),
            checkout: Arc::new(CheckoutQueues::new(batches)),
            draws: Arc::new(DrawsState::new(batches)),
            series: series::new_cache(requests),
            ops: Arc::new(OpsState {
                alerts: options.alerts.clone(),
                alert_email: options.alert_email.clone(),
                texts: options.messages.clone(),
                batch_redis: batches.redis.clone(),
                suspects: Arc::default(),
            }),
            connections,
            options,
        })
    }
}
