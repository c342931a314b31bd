//! The faults. One that lasts is lifted only once Dibs has shown that it copes, so a run that
//! passes on a slow machine has proved as much as on a fast one.

use std::{fs, time::Duration};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, rngs::StdRng};
use rustix::process::Signal;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{
    Run,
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
}

pub struct Window {
    pub fault: Fault,
    /// The node that was killed or frozen.
    pub victim: Option<usize>,
    pub began: Instant,
    pub ended: Instant,
}

impl Fault {
    pub async fn inject(self, run: &Run<'_>, rng: &mut StdRng) -> Result<Window> {
        let (cluster, node) = (&run.cluster, rng.random_range(0..2));
        if self == Self::StaleRedis {
            cluster.redis("SAVE").await?;
            sleep(OUTAGE).await;
        }
        let list = run.send_list().await?;
        until("the list is under way", async || run.peek(&list).await["issued"].as_u64() > Some(0))
            .await?;
        run.next_stage().await?;
        let sees = async |server, is_up| {
            until("the nodes notice", async || cluster.sees(&run.client, server, is_up).await).await
        };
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
                cluster.signal_redis(Signal::KILL)?;
                if self == Self::KillRedis {
                    sees("redis", false).await?;
                    win(run, None, rng).await?;
                    sleep_until(began + OUTAGE).await;
                } else {
                    until("Redis is gone", async || cluster.redis("PING").await.is_err()).await?;
                }
                cluster.start_redis().await?;
                _ = fs::remove_file(cluster.path("dump.rdb"));
                sleep_until(began + OUTAGE).await;
            }
            Self::FlushRedis => {
                while began.elapsed() < OUTAGE {
                    cluster.redis("FLUSHALL").await?;
                    sleep(Duration::from_millis(rng.random_range(0..400))).await;
                }
            }
            Self::FreezeRedis => {
                cluster.signal_redis(Signal::STOP)?;
                sees("redis", false).await?;
                win(run, None, rng).await?;
                sleep_until(began + OUTAGE).await;
                cluster.signal_redis(Signal::CONT)?;
            }
            Self::KillMysql => {
                let committed = catch_claim(run, node, Moment::BeforeReply).await?;
                began = Instant::now();
                cluster.signal_mysql(Signal::KILL)?;
                drop(committed);
                sees("mysql", false).await?;
            }
            Self::FreezeMysql => {
                let grab =
                    run.grab(&run.stage()?.stalls[1], &run.newcomer()?, 1, Some(node), rng).await?;
                began = Instant::now();
                cluster.signal_mysql(Signal::STOP)?;
                let answer = run.attempt(&grab, node, rng).await;
                ensure!(answer == Answer::Busy, "a claim answered {answer:?} with MySQL frozen");
                sleep_until(began + FREEZE).await;
                cluster.signal_mysql(Signal::CONT)?;
            }
            Self::CutCommits => cut_commits(run, node).await?,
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
    let grab = run.grab(&run.stage()?.stalls[1], &run.newcomer()?, 1, node, rng).await?;
    let answer = run.insist(&grab, node, rng).await?;
    ensure!(answer.body().is_some(), "a claim on a free coupon answered {answer:?}");
    Ok(())
}

async fn catch_claim(run: &Run<'_>, node: usize, moment: Moment) -> Result<Catch> {
    catch(run, node, moment, &["INSERT INTO coupons", &run.stage()?.stalls[1].id]).await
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
