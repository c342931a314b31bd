//! How the installation is doing, for its operator.

mod vigil;

use std::collections::HashMap;

use dibs_domain::id::AccountId;
use jiff::{SignedDuration, Timestamp};

pub use self::vigil::start;
use super::{accounts::operator, jobs};
use crate::{
    Engine, Result,
    mechanisms::{self, db::durability},
    owners::{accounts, findings, nodes},
};
pub use crate::{
    mechanisms::{db::durability::Unsafe, jobs::Backlog},
    owners::{
        findings::{Audited, Drift},
        nodes::Node,
    },
};

/// Several missed reports.
const SILENT_AFTER: SignedDuration = SignedDuration::from_secs(20);

pub struct Status {
    pub mysql_version: String,
    /// `None` while it is out.
    pub redis_version: Option<String>,
    /// `None` if there is none.
    pub is_replica_used: Option<bool>,
    pub unsafe_settings: Vec<Unsafe>,
    pub alert_addresses: Vec<String>,
    pub nodes: Vec<Heard>,
    pub queues: Vec<Backlog>,
    pub drift: Vec<Drift>,
    pub last_audit: Option<Audited>,
}

pub struct Heard {
    pub node: Node,
    pub seen_at: Timestamp,
    pub is_silent: bool,
}

impl Status {
    pub fn has_role(&self, role: &str) -> bool {
        self.nodes.iter().any(|it| !it.is_silent && it.node.roles.iter().any(|has| has == role))
    }

    pub fn is_auditing(&self) -> bool {
        self.queues.iter().any(|it| it.queue == jobs::AUDIT_QUEUE && it.due + it.later > 0)
    }
}

pub async fn get(engine: &Engine, caller: AccountId) -> Result<Status> {
    operator::require(engine, caller).await?;
    let (redis_version, alert_addresses) =
        (redis_version(engine).await, alert_addresses(engine).await?);
    let (conn, now) = (&mut *engine.db.patient().conn().await?, engine.now());
    let heard = |(node, seen_at)| Heard { node, seen_at, is_silent: seen_at + SILENT_AFTER < now };
    Ok(Status {
        mysql_version: sqlx::query_scalar("SELECT VERSION()").fetch_one(&mut *conn).await?,
        redis_version,
        is_replica_used: is_replica_used(engine),
        unsafe_settings: durability::check(conn).await?,
        alert_addresses,
        nodes: nodes::all(conn).await?.into_iter().map(heard).collect(),
        queues: mechanisms::jobs::backlog(conn).await?,
        drift: findings::drift(conn).await?,
        last_audit: findings::last_audit(conn).await?,
    })
}

/// Sets the gauges, just before they are read. Without MySQL, its own keep their last values.
pub async fn measure(engine: &Engine) -> Result<()> {
    let servers = [("mysql", engine.db.is_up()), ("redis", is_redis_up(engine))];
    for (server, is_up) in servers.into_iter().chain(Some("replica").zip(is_replica_used(engine))) {
        metrics::gauge!("dibs_server_up", "server" => server).set(u8::from(is_up));
    }
    metrics::gauge!("dibs_waiting_requests").set(waiting(engine));
    metrics::gauge!("dibs_clock_offset_seconds").set(engine.options.clock.offset_ms() as f64 / 1e3);
    metrics::counter!("dibs_errors_total").absolute(engine.options.alerts.all().count);

    let conn = &mut *engine.db.patient().conn().await?;
    let backlog = mechanisms::jobs::backlog(conn).await?;
    for (queue, _) in jobs::QUEUES {
        let it = backlog.iter().find(|it| it.queue == queue).cloned().unwrap_or_default();
        for (state, count) in [("due", it.due), ("later", it.later), ("dead", it.dead)] {
            metrics::gauge!("dibs_jobs", "queue" => queue, "state" => state).set(count);
        }
    }
    metrics::gauge!("dibs_unsafe_settings").set(durability::check(conn).await?.len() as u32);
    if let Some(audit) = findings::last_audit(conn).await? {
        metrics::gauge!("dibs_audit_mismatches").set(audit.mismatches);
        metrics::gauge!("dibs_audit_timestamp_seconds").set(audit.finished_at.as_second() as f64);
    }
    Ok(())
}

async fn alert_addresses(engine: &Engine) -> Result<Vec<String>> {
    match &engine.options.alert_email {
        Some(address) => Ok(vec![address.as_str().to_owned()]),
        None => accounts::operators_emails(&mut *engine.db.conn().await?).await,
    }
}

async fn redis_version(engine: &Engine) -> Option<String> {
    engine.redis.up_for()?;
    let hello = engine.redis.command::<HashMap<String, redis::Value>>(&redis::cmd("HELLO")).await;
    let text = |name| redis::from_redis_value_ref::<String>(hello.as_ref()?.get(name)?).ok();
    Some(Vec::from_iter(["server", "version", "mode"].into_iter().filter_map(text)).join(" "))
}

fn is_replica_used(engine: &Engine) -> Option<bool> {
    engine.replica.as_ref().map(|replica| replica.is_usable(engine.now()))
}

fn is_redis_up(engine: &Engine) -> bool {
    [engine, engine.for_batches()].iter().all(|side| side.redis.up_for().is_some())
}

fn waiting(engine: &Engine) -> u32 {
    let queues = [engine.claims.waiting(), engine.checkout.waiting(), engine.orders.waiting()];
    (queues.iter().sum::<usize>() + engine.deductions.waiting()) as u32
}
