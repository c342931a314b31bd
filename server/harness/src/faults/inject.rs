//! Injects the faults. A lasting fault is lifted only once Dibs has shown that it copes, so a pass
//! on a slow machine proves as much as one on a fast machine.

use std::{fs, rc::Rc, time::Duration};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use rustix::process::Signal;
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    Run, Setup,
    client::Answer,
    commits::{cut_commits, pause_claim_commit},
    history::Operation,
    poll::wait_until,
    proxy::PausePoint,
};

/// A freeze lasts longer than a sign-out takes to reach every node, and longer than MySQL takes to
/// disconnect a silent node.
const FREEZE: Duration = Duration::from_secs(7);
const OUTAGE: Duration = Duration::from_secs(3);

/// `docs/reliability.md` describes each of these faults.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "title_case")]
pub enum Fault {
    KillNode,
    FreezeNode,
    KillRedis,
    FlushRedis,
    FreezeRedis,
    StaleRedis,
    #[strum(to_string = "Kill MySQL")]
    KillMysql,
    #[strum(to_string = "Freeze MySQL")]
    FreezeMysql,
    CutCommits,
    HangUps,
    KillMaster,
    SwitchMaster,
    LagReplica,
    KillReplica,
}

/// A window is the time from the start of one fault until the cluster has recovered.
pub struct Window {
    pub fault: Fault,
    /// The victim is the node that was killed or frozen, if any.
    pub victim: Option<usize>,
    pub began: Instant,
    pub ended: Instant,
}

impl Fault {
    /// Returns true if this fault is injected on the run's setup.
    pub fn applies_to(self, run: &Run<'_>) -> bool {
        match self {
            Self::KillMaster => run.setup != Setup::Single,
            Self::SwitchMaster => run.setup == Setup::Sentinel,
            Self::LagReplica | Self::KillReplica => run.cluster.replica.is_some(),
            _ => run.setup == Setup::Single,
        }
    }

    /// Starts a list and a new fixture, causes the fault, and waits for the cluster to recover.
    pub async fn inject(self, run: &Run<'_>, rng: &mut StdRng) -> Result<Window> {
        let (cluster, node) = (&run.cluster, rng.random_range(0..2));
        let redis = *cluster.redis.masters().await.choose(rng).context("Redis has no master")?;
        if self == Self::StaleRedis {
            redis.query("SAVE").await?;
            sleep(OUTAGE).await;
        }
        let list = run.send_list().await?;
        wait_until("the list is under way", async || {
            run.try_get(&list).await["issued"].as_u64() > Some(0)
        })
        .await?;
        run.next_fixture().await?;
        let wait_for_server = |server, is_up| cluster.wait_for_server(&run.client, server, is_up);
        let mut began = Instant::now();
        match self {
            Self::KillNode => {
                let _committed = pause_claim_commit(run, node, PausePoint::BeforeReply).await?;
                began = Instant::now();
                cluster.signal_node(node, Signal::KILL)?;
                sleep(OUTAGE).await;
                cluster.start_node(node).await?;
            }
            Self::FreezeNode => {
                let _holding_the_lock =
                    pause_claim_commit(run, node, PausePoint::BeforeCommit).await?;
                began = Instant::now();
                cluster.signal_node(node, Signal::STOP)?;
                expect_win(run, Some(1 - node), rng).await?;
                sleep_until(began + FREEZE).await;
                cluster.signal_node(node, Signal::CONT)?;
            }
            Self::KillRedis | Self::StaleRedis => {
                redis.signal(Signal::KILL)?;
                if self == Self::KillRedis {
                    wait_for_server("redis", false).await?;
                    expect_win(run, None, rng).await?;
                    sleep_until(began + OUTAGE).await;
                } else {
                    wait_until("Redis is gone", async || redis.query("PING").await.is_err())
                        .await?;
                }
                redis.start().await?;
                _ = fs::remove_file(redis.folder.join("dump.rdb"));
                sleep_until(began + OUTAGE).await;
            }
            Self::FlushRedis => {
                while began.elapsed() < OUTAGE {
                    redis.query("FLUSHALL").await?;
                    sleep(Duration::from_millis(rng.random_range(0..400))).await;
                }
            }
            Self::FreezeRedis => {
                redis.signal(Signal::STOP)?;
                wait_for_server("redis", false).await?;
                expect_win(run, None, rng).await?;
                sleep_until(began + OUTAGE).await;
                redis.signal(Signal::CONT)?;
            }
            Self::KillMysql => {
                let committed = pause_claim_commit(run, node, PausePoint::BeforeReply).await?;
                began = Instant::now();
                cluster.host.signal("mysql", Signal::KILL)?;
                drop(committed);
                wait_for_server("mysql", false).await?;
            }
            Self::FreezeMysql => {
                let claim = prepare_new_claim(run, Some(node), rng).await?;
                began = Instant::now();
                cluster.host.signal("mysql", Signal::STOP)?;
                let answer = run.attempt(&claim, node, rng).await;
                ensure!(answer == Answer::Busy, "a claim answered {answer:?} with MySQL frozen");
                sleep_until(began + FREEZE).await;
                cluster.host.signal("mysql", Signal::CONT)?;
            }
            Self::CutCommits => cut_commits(run, node).await?,
            Self::KillMaster => {
                let masters = cluster.redis.masters().await.len();
                redis.signal(Signal::KILL)?;
                wait_until("it is gone", async || !redis.is_master().await).await?;
                expect_win(run, None, rng).await?;
                wait_until("a replica took over", async || {
                    cluster.redis.masters().await.len() == masters
                })
                .await?;
                wait_for_server("redis", true).await?;
                redis.start().await?;
            }
            Self::SwitchMaster => cluster.redis.switch_master().await?,
            Self::LagReplica | Self::KillReplica => {
                let replica = cluster.replica.as_ref().context("there is no replica")?;
                match self {
                    Self::LagReplica => replica.sql("STOP REPLICA SQL_THREAD").await?,
                    _ => replica.host.signal("mysql", Signal::KILL)?,
                }
                wait_for_server("replica", false).await?;
                sleep_until(began + FREEZE).await;
                replica.resume().await?;
                if let Err(error) = wait_for_server("replica", true).await {
                    let names = ["Seconds_Behind_Source", "Last_IO_Error", "Last_SQL_Error"];
                    return Err(
                        error.context(format!("{names:?}: {:?}", replica.status(names).await))
                    );
                }
            }
            Self::HangUps => {
                run.are_hanging_up.set(true);
                sleep(OUTAGE).await;
                run.are_hanging_up.set(false);
            }
        }
        cluster.wait_for_recovery(&run.client).await?;
        let victim = matches!(self, Self::KillNode | Self::FreezeNode).then_some(node);
        Ok(Window { fault: self, victim, began, ended: Instant::now() })
    }
}

/// Checks that a new shopper can win from the plentiful drop, which needs that drop's lock.
async fn expect_win(run: &Run<'_>, node: Option<usize>, rng: &mut StdRng) -> Result<()> {
    let claim = prepare_new_claim(run, node, rng).await?;
    let answer = run.send_until_known(&claim, node, rng).await?;
    ensure!(answer.body().is_some(), "a claim on a free coupon answered {answer:?}");
    Ok(())
}

/// Prepares a new shopper's claim on the plentiful drop.
async fn prepare_new_claim(
    run: &Run<'_>,
    node: Option<usize>,
    rng: &mut StdRng,
) -> Result<Rc<Operation>> {
    let (fixture, cookie) = (run.current_fixture()?, run.take_unused_account()?);
    run.prepare_claim(&fixture.claimables[1], &cookie, 1, node, rng).await
}
