//! The faults. One that lasts is lifted only once Dibs has shown that it copes, so a run that
//! passes on a slow machine has proved as much as on a fast one.

use std::{fs, time::Duration};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use rustix::process::Signal;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{
    Run, Setup,
    client::Answer,
    cluster::until,
    proxy::{Catch, Moment},
};

/// Longer than it takes a sign-out to reach every node, and MySQL to hang up on a silent one.
const FREEZE: Duration = Duration::from_secs(7);
const OUTAGE: Duration = Duration::from_secs(3);
const TRAP_TIMEOUT: Duration = Duration::from_secs(60);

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

pub struct Window {
    pub fault: Fault,
    /// The node that was killed or frozen.
    pub victim: Option<usize>,
    pub began: Instant,
    pub ended: Instant,
}

impl Fault {
    pub fn suits(self, run: &Run<'_>) -> bool {
        match self {
            Self::KillMaster => run.setup != Setup::Single,
            Self::SwitchMaster => run.setup == Setup::Sentinel,
            Self::LagReplica | Self::KillReplica => run.cluster.replica.is_some(),
            _ => run.setup == Setup::Single,
        }
    }

    pub async fn inject(self, run: &Run<'_>, rng: &mut StdRng) -> Result<Window> {
        let (cluster, node) = (&run.cluster, rng.random_range(0..2));
        let redis = *cluster.redis.masters().await.choose(rng).context("Redis has no master")?;
        if self == Self::StaleRedis {
            redis.ask("SAVE").await?;
            sleep(OUTAGE).await;
        }
        let list = run.send_list().await?;
        until("the list is under way", async || run.peek(&list).await["issued"].as_u64() > Some(0))
            .await?;
        run.next_stage().await?;
        let sees = |server, is_up| cluster.seen(&run.client, server, is_up);
        let mut began = Instant::now();
        match self {
            Self::KillNode => {
                let _committed = catch_claim(run, node, Moment::BeforeReply).await?;
                began = Instant::now();
                cluster.signal_node(node, Signal::KILL)?;
                sleep(OUTAGE).await;
                cluster.start_node(node).await?;
            }
            Self::FreezeNode => {
                let _holding_the_lock = catch_claim(run, node, Moment::BeforeCommit).await?;
                began = Instant::now();
                cluster.signal_node(node, Signal::STOP)?;
                win(run, Some(1 - node), rng).await?;
                sleep_until(began + FREEZE).await;
                cluster.signal_node(node, Signal::CONT)?;
            }
            Self::KillRedis | Self::StaleRedis => {
                redis.signal(Signal::KILL)?;
                if self == Self::KillRedis {
                    sees("redis", false).await?;
                    win(run, None, rng).await?;
                    sleep_until(began + OUTAGE).await;
                } else {
                    until("Redis is gone", async || redis.ask("PING").await.is_err()).await?;
                }
                redis.start().await?;
                _ = fs::remove_file(redis.folder.join("dump.rdb"));
                sleep_until(began + OUTAGE).await;
            }
            Self::FlushRedis => {
                while began.elapsed() < OUTAGE {
                    redis.ask("FLUSHALL").await?;
                    sleep(Duration::from_millis(rng.random_range(0..400))).await;
                }
            }
            Self::FreezeRedis => {
                redis.signal(Signal::STOP)?;
                sees("redis", false).await?;
                win(run, None, rng).await?;
                sleep_until(began + OUTAGE).await;
                redis.signal(Signal::CONT)?;
            }
            Self::KillMysql => {
                let committed = catch_claim(run, node, Moment::BeforeReply).await?;
                began = Instant::now();
                cluster.host.signal("mysql", Signal::KILL)?;
                drop(committed);
                sees("mysql", false).await?;
            }
            Self::FreezeMysql => {
                let grab = run
                    .grab(&run.stage()?.claimables[1], &run.newcomer()?, 1, Some(node), rng)
                    .await?;
                began = Instant::now();
                cluster.host.signal("mysql", Signal::STOP)?;
                let answer = run.attempt(&grab, node, rng).await;
                ensure!(answer == Answer::Busy, "a claim answered {answer:?} with MySQL frozen");
                sleep_until(began + FREEZE).await;
                cluster.host.signal("mysql", Signal::CONT)?;
            }
            Self::CutCommits => cut_commits(run, node).await?,
            Self::KillMaster => {
                let masters = cluster.redis.masters().await.len();
                redis.signal(Signal::KILL)?;
                until("it is gone", async || !redis.is_master().await).await?;
                win(run, None, rng).await?;
                until("a replica took over", async || {
                    cluster.redis.masters().await.len() == masters
                })
                .await?;
                sees("redis", true).await?;
                redis.start().await?;
            }
            Self::SwitchMaster => cluster.redis.switch_master().await?,
            Self::LagReplica | Self::KillReplica => {
                let replica = cluster.replica.as_ref().context("there is no replica")?;
                match self {
                    Self::LagReplica => replica.sql("STOP REPLICA SQL_THREAD").await?,
                    _ => replica.host.signal("mysql", Signal::KILL)?,
                }
                sees("replica", false).await?;
                sleep_until(began + FREEZE).await;
                replica.resume().await?;
                if let Err(error) = sees("replica", true).await {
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
        cluster.recover(&run.client).await?;
        let victim = matches!(self, Self::KillNode | Self::FreezeNode).then_some(node);
        Ok(Window { fault: self, victim, began, ended: Instant::now() })
    }
}

/// A newcomer claims from the plentiful drop, which takes its lock.
async fn win(run: &Run<'_>, node: Option<usize>, rng: &mut StdRng) -> Result<()> {
    let grab = run.grab(&run.stage()?.claimables[1], &run.newcomer()?, 1, node, rng).await?;
    let answer = run.insist(&grab, node, rng).await?;
    ensure!(answer.body().is_some(), "a claim on a free coupon answered {answer:?}");
    Ok(())
}

async fn catch_claim(run: &Run<'_>, node: usize, moment: Moment) -> Result<Catch> {
    catch(run, node, moment, &["INSERT INTO coupons", &run.stage()?.claimables[1].id]).await
}

async fn catch(run: &Run<'_>, node: usize, moment: Moment, words: &[&str]) -> Result<Catch> {
    let caught = timeout(TRAP_TIMEOUT, run.cluster.proxies[node].catch(moment, words)).await;
    Ok(caught.with_context(|| format!("no transaction had {words:?}"))??)
}

/// Of each kind of transaction, on each node.
async fn cut_commits(run: &Run<'_>, first: usize) -> Result<()> {
    for node in [first, 1 - first] {
        run.next_stage().await?;
        catch_claim(run, node, Moment::BeforeReply).await?;
        for table in ["orders", "redemptions", "deductions"] {
            catch(run, node, Moment::BeforeReply, &[&format!("INSERT INTO {table}")]).await?;
        }
    }
    // Either node may be the one that delivers a list.
    let [here, there] = run
        .cluster
        .proxies
        .each_ref()
        .map(|proxy| proxy.catch(Moment::BeforeReply, &["INSERT INTO distribution_failures"]));
    run.send_list().await?;
    let caught = async {
        tokio::select! { caught = here => caught, caught = there => caught }
    };
    timeout(TRAP_TIMEOUT, caught).await.context("no list was delivered")??;
    Ok(())
}
