//! Pauses and cuts chosen commits, at the proxies between the nodes and MySQL.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::timeout;

use super::{
    Run,
    proxy::{PausePoint, PausedCommit},
};

const BREAKPOINT_TIMEOUT: Duration = Duration::from_secs(60);

/// Pauses the node's next commit of claims on the plentiful drop.
pub async fn pause_claim_commit(
    run: &Run<'_>,
    node: usize,
    pause_point: PausePoint,
) -> Result<PausedCommit> {
    pause_commit(
        run,
        node,
        pause_point,
        &["INSERT INTO coupons", &run.current_fixture()?.claimables[1].id],
    )
    .await
}

/// Pauses the node's next commit of a transaction in which one statement contains all of `words`.
async fn pause_commit(
    run: &Run<'_>,
    node: usize,
    pause_point: PausePoint,
    words: &[&str],
) -> Result<PausedCommit> {
    let paused =
        timeout(BREAKPOINT_TIMEOUT, run.cluster.proxies[node].pause_commit(pause_point, words))
            .await;
    Ok(paused.with_context(|| format!("no transaction had {words:?}"))??)
}

/// Cuts the connection between a COMMIT and its reply: for a guest's join, then for claims, orders,
/// redemptions and deductions on each node, and then for a list. Dropping the paused commit makes
/// the cut.
pub async fn cut_commits(run: &Run<'_>, first: usize) -> Result<()> {
    // The join comes first, since the final pass may have to wait for the job that finishes it.
    cut_at_either_node(run, "INSERT INTO joined_guests", async { Ok(()) }).await?;
    for node in [first, 1 - first] {
        run.next_fixture().await?;
        pause_claim_commit(run, node, PausePoint::BeforeReply).await?;
        for table in ["orders", "redemptions", "deductions"] {
            pause_commit(run, node, PausePoint::BeforeReply, &[&format!("INSERT INTO {table}")])
                .await?;
        }
    }
    let send_list = async { run.send_list().await.map(drop) };
    cut_at_either_node(run, "INSERT INTO distribution_failures", send_list).await
}

/// Cuts the next commit of a transaction that has `statement`, on whichever node makes it. `cause`
/// runs once the breakpoints are set.
async fn cut_at_either_node(
    run: &Run<'_>,
    statement: &str,
    cause: impl Future<Output = Result<()>>,
) -> Result<()> {
    let proxies = run.cluster.proxies.each_ref();
    let [first_node, second_node] =
        proxies.map(|proxy| proxy.pause_commit(PausePoint::BeforeReply, &[statement]));
    cause.await?;
    let paused = async {
        tokio::select! { paused = first_node => paused, paused = second_node => paused }
    };
    let paused = timeout(BREAKPOINT_TIMEOUT, paused).await;
    paused.with_context(|| format!("no transaction had {statement:?}"))??;
    Ok(())
}
