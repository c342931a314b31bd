//! What a serving node does so that trouble is seen: it reports on itself, checks MySQL's settings
//! and its own caches, and mails its errors.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dibs_domain::locale::Locale;
use tokio::{sync::Mutex, time::timeout};

use super::Node;
use crate::{
    Engine, Letter, Localizer, Result,
    flows::{mail, reconciler},
    mechanisms::{alerts::Digest, db::durability, jobs::Next},
    owners::nodes,
};

const REPORT_EVERY: Duration = Duration::from_secs(5);
const SETTINGS_EVERY: Duration = Duration::from_secs(60 * 60);
const MAIL_TICK: Duration = Duration::from_secs(1);

struct Vigil {
    node: Node,
    localizer: Arc<dyn Localizer>,
    /// Remembered, for when MySQL is what has failed.
    addresses: Mutex<Vec<String>>,
}

/// Until the engine stops.
pub fn start(engine: &Engine, name: String, roles: Vec<String>, localizer: Arc<dyn Localizer>) {
    let node = Node { name, roles, version: env!("CARGO_PKG_VERSION").into(), ..Node::default() };
    let vigil = Arc::new(Vigil { node, localizer, addresses: Mutex::default() });
    let (reporter, mailer, owned) = (vigil.clone(), vigil.clone(), engine.clone());
    engine.repeat(REPORT_EVERY, move |engine| reporter.clone().report(engine));
    engine.repeat(MAIL_TICK, move |engine| mailer.clone().mail_if_due(engine));
    engine.repeat(SETTINGS_EVERY, warn_of_settings);
    engine.repeat(reconciler::EVERY, |engine| async move { reconciler::caches(&engine).await });
    engine.tasks.spawn(async move {
        owned.stopping.cancelled().await;
        let leave = async { nodes::leave(&mut *owned.db.conn().await?, &vigil.node.name).await };
        _ = timeout(REPORT_EVERY, leave).await;
    });
}

impl Vigil {
    async fn report(self: Arc<Self>, engine: Engine) -> Result<()> {
        let addresses = super::alert_addresses(&engine).await?;
        *self.addresses.lock().await = addresses;
        let node = Node {
            is_redis_up: super::is_redis_up(&engine),
            clock_offset_ms: engine.options.clock.offset_ms(),
            waiting: super::waiting(&engine),
            troubles: engine.options.alerts.all().troubles,
            ..self.node.clone()
        };
        nodes::report(&mut *engine.db.conn().await?, &node).await
    }

    /// Straight to the mail server, since a job would need MySQL.
    async fn mail_if_due(self: Arc<Self>, engine: Engine) -> Result<()> {
        let (alerts, addresses) = (&engine.options.alerts, self.addresses.lock().await.clone());
        if !addresses.is_empty()
            && let Some(digest) = alerts.take_due(Instant::now())
            && !self.tell(&engine, &digest, addresses).await
        {
            alerts.put_back(Instant::now(), digest);
        }
        Ok(())
    }

    /// Whether anyone was told. A failure here is only a warning, or it would be mailed in turn.
    async fn tell(&self, engine: &Engine, digest: &Digest, addresses: Vec<String>) -> bool {
        let letter = Letter::Alert { node: &self.node.name, digest };
        let (words, mut is_told) = (self.localizer.letter(Locale::English, letter), false);
        for to in addresses {
            let id = format!("alert-{:016x}", rand::random::<u64>());
            match mail::plain(engine, id, to, words.clone()).await {
                Ok(Next::Dead(why)) => tracing::warn!("an alert was refused: {why}"),
                Err(error) => tracing::warn!("an alert could not be mailed: {error}"),
                Ok(_) => is_told = true,
            }
        }
        is_told
    }
}

async fn warn_of_settings(engine: Engine) -> Result<()> {
    for durability::Unsafe { setting, value, safe_value } in
        durability::check(&mut *engine.db.conn().await?).await?
    {
        tracing::warn!(
            "MySQL has {setting} = {value}, so a crash can lose wins that shoppers were told of; \
             set it to {safe_value}"
        );
    }
    Ok(())
}
