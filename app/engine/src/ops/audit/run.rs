//! Runs the audit's checks. It reads one snapshot and locks nothing, so it is safe under traffic.

use std::time::Duration;

use dibs_domain::id::AccountId;
use dibs_infra::{
    Infra, Result, boxed,
    db::{CircuitBreaker, Db},
    jobs::{self, Job, Next},
    locks, migrate,
};
use sqlx::{Executor, Row, mysql::MySqlConnectOptions};

use super::{
    accounts, budgets, changes, codes, coupons::CHECKS, dashboard, draws, goods, guards,
    login_codes, mailings, members, own_codes, payments, people, redemptions, second_factors,
    shipping, shops, sizes, staff, test_shops, texts,
};
use crate::{
    identity::operator,
    ops::{OpsContext, findings, jobs::Audit},
};

/// Each check reports at most this many mismatches. A longer list would add nothing.
const MAX_MISMATCHES_PER_CHECK: u32 = 1_000;
/// One check may take this long, since it may read every coupon.
const CHECK_TIMEOUT: Duration = Duration::from_secs(60 * 60);
/// Each query returns one sentence for each mismatch that it finds.
const ALL_CHECKS: &[&[&str]] = &[
    CHECKS,
    accounts::CHECKS,
    shops::CHECKS,
    login_codes::CHECKS,
    second_factors::CHECKS,
    members::CHECKS,
    own_codes::CHECKS,
    mailings::CHECKS,
    test_shops::CHECKS,
    texts::CHECKS,
    draws::CHECKS,
    redemptions::CHECKS,
    budgets::CHECKS,
    changes::CHECKS,
    goods::CHECKS,
    sizes::CHECKS,
    shipping::CHECKS,
    payments::CHECKS,
    people::CHECKS,
    guards::CHECKS,
    staff::CHECKS,
    dashboard::CHECKS,
];

/// Holds an audit's result, and how many templates and coupons it covered.
#[derive(Debug)]
pub struct Report {
    pub templates: i64,
    pub coupons: i64,
    /// One sentence for each mismatch. It is empty if everything adds up.
    pub mismatches: Vec<String>,
}

/// Runs the audit for the command line, with no secret and no Redis. It writes only its result, and
/// still succeeds if it cannot.
#[boxed]
pub async fn run(database: &MySqlConnectOptions) -> Result<Report> {
    migrate::check(database).await?;
    let db = Db::new(database.clone(), CircuitBreaker::default());
    let report = recount(&db).await?;
    let note = async { findings::add_audit(&mut *db.conn().await?, &report.mismatches).await };
    if let Err(error) = note.await {
        tracing::warn!("the status page will not show this audit: {error}");
    }
    Ok(report)
}

/// Runs the audit on a worker and stores its result. A mismatch is logged as an error.
pub async fn job(infra: &Infra) -> Result<Next> {
    let Report { mismatches, .. } = recount(&infra.db).await?;
    if let Some(first) = mismatches.first() {
        tracing::error!(
            "the books do not balance, in {} places. The first: {first}",
            mismatches.len()
        );
    }
    findings::add_audit(&mut *infra.db.conn().await?, &mismatches).await.map(|()| Next::Done)
}

async fn recount(db: &Db) -> Result<Report> {
    let mut snapshot = db.with_timeout(CHECK_TIMEOUT).snapshot().await?;
    let totals = "SELECT (SELECT COUNT(*) FROM templates), (SELECT COUNT(*) FROM coupons)";
    let totals = snapshot.fetch_one(totals).await?;
    let mut mismatches = Vec::new();
    for check in ALL_CHECKS.concat() {
        for row in
            sqlx::query(check).bind(MAX_MISMATCHES_PER_CHECK).fetch_all(&mut *snapshot).await?
        {
            mismatches.push(String::from_utf8_lossy(row.try_get_unchecked(0)?).into_owned());
        }
    }
    mismatches.extend(codes::check(&mut snapshot, MAX_MISMATCHES_PER_CHECK as usize).await?);
    snapshot.commit().await?;
    Ok(Report { templates: totals.try_get(0)?, coupons: totals.try_get(1)?, mismatches })
}

/// Queues an audit for an operator, unless one is already queued.
#[boxed]
pub async fn ask(cx: &OpsContext, caller: AccountId) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    let mut tx = cx.infra.db.begin().await?;
    locks::take(&mut tx, "audit", 0).await?;
    if !jobs::has_any(&mut tx, Audit::QUEUE.name).await? {
        jobs::enqueue(&mut tx, &[Audit {}], None).await?;
    }
    tx.commit().await
}
