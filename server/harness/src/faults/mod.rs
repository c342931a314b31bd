//! A seeded load on two nodes, through one fault after another. Every answer is recorded, and
//! afterwards held against what MySQL has.

mod answers;
mod books;
mod client;
mod cluster;
mod control;
mod history;
mod inject;
mod load;
mod proxy;
mod redis;
mod refusals;
mod replica;
mod report;
mod settle;
mod stage;

use std::{
    cell::{Cell, RefCell},
    path::Path,
    rc::Rc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use futures_util::future::OptionFuture;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use sqlx::ConnectOptions;
use strum::IntoEnumIterator;
use tokio::time::{Instant, sleep, timeout};

use self::{client::Client, cluster::Cluster, history::History, inject::Fault, stage::Stage};
use crate::node::Node;

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// Of plain load, between faults.
const CALM: Duration = Duration::from_secs(2);

#[derive(Args, Clone, Copy)]
pub struct Plan {
    /// Picks the requests and the order of the faults
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Each fault once, under a light load, with no limit on how long an answer takes
    #[arg(long)]
    short: bool,
    /// [default: each in turn]
    #[arg(long)]
    only: Option<Setup>,
}

/// What the nodes run on. Beside the Sentinels there is a MySQL replica too.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
enum Setup {
    Single,
    Sentinel,
    Cluster,
}

impl Plan {
    fn rounds(self) -> usize {
        if self.short { 1 } else { 3 }
    }

    /// Errands begun each second. Stocks, lists and the crowd are sized by it.
    fn pace(self) -> usize {
        if self.short { 50 } else { 400 }
    }
}

struct Run<'a> {
    plan: Plan,
    setup: Setup,
    cluster: Cluster<'a>,
    client: Client,
    history: History,
    /// Cookies: of the merchant, the crowd, and those who are used once.
    merchant: String,
    shoppers: Vec<String>,
    newcomers: RefCell<Vec<String>>,
    /// `/api/v1/shops/{id}`.
    shop: String,
    stages: RefCell<Vec<Rc<Stage>>>,
    are_hanging_up: Cell<bool>,
}

pub async fn run(dibs: &Path, plan: Plan) -> Result<()> {
    // Each only runs a MySQL, and starts it again when it is killed. Their sockets need a short path.
    let start = async || Node::start(dibs, &std::env::temp_dir(), &[("DIBS_LOG", "off")]).await;
    for setup in Setup::iter().filter(|setup| plan.only.is_none_or(|only| only == *setup)) {
        let host = start().await?;
        // A private MariaDB keeps no binary log.
        let has_replica = setup == Setup::Sentinel && host.flavour().is_ok_and(|it| it == "MySQL");
        let (outcome, stopped) =
            match OptionFuture::from(has_replica.then(&start)).await.transpose() {
                Ok(replica) => {
                    let outcome = run_on(plan, setup, &host, replica.as_ref()).await;
                    (outcome, OptionFuture::from(replica.map(Node::stop)).await.unwrap_or(Ok(())))
                }
                Err(error) => (Err(error), Ok(())),
            };
        outcome.and(stopped).and(host.stop().await)?;
    }
    Ok(())
}

async fn run_on(plan: Plan, setup: Setup, host: &Node, replica: Option<&Node>) -> Result<()> {
    println!("\nFaults on {} and Redis ({setup}), seed {}", host.flavour()?, plan.seed);
    let run = Run::prepare(plan, setup, Cluster::start(setup, host, replica).await?).await?;
    let outcome = tokio::select! {
        outcome = timeout(TIME_LIMIT, run.all()) => outcome.context("it ran out of time").flatten(),
        _ = tokio::signal::ctrl_c() => bail!("interrupted"),
    };
    outcome.with_context(|| match report::keep_evidence(&run) {
        Ok(folder) => format!("the answers and the nodes' logs are in {}", folder.display()),
        Err(error) => format!("the evidence could not be kept: {error}"),
    })
}

impl Run<'_> {
    async fn all(&self) -> Result<()> {
        let (mut rng, mut windows) = (StdRng::seed_from_u64(self.plan.seed), Vec::new());
        let is_over = Cell::new(false);
        self.cluster.recover(&self.client).await?;
        self.next_stage().await?;
        let faults = async {
            for _ in 0..self.plan.rounds() {
                let mut faults = Vec::from_iter(Fault::iter().filter(|fault| fault.suits(self)));
                faults.shuffle(&mut rng);
                for fault in faults {
                    let window = fault.inject(self, &mut rng).await;
                    windows.push(window.with_context(|| format!("in the fault: {fault}"))?);
                    sleep(CALM).await;
                }
            }
            is_over.set(true);
            anyhow::Ok(())
        };
        let began = Instant::now();
        tokio::try_join!(faults, load::run(self, &is_over))?;
        let mut broken = report::faults(self, &windows, began.elapsed());

        settle::ask_everything_again(self).await?;
        let mut mysql = self.cluster.database().connect().await?;
        broken.extend(settle::sell_the_rest(self, &mut mysql).await?);
        broken.extend(answers::check(&self.history));
        broken.extend(refusals::check(self));
        broken.extend(books::check(self, &mut mysql).await?);
        broken.extend(report::check_logs(self)?);
        report::totals(self).await?;
        let shown = broken[..broken.len().min(20)].join("\n");
        ensure!(broken.is_empty(), "{} promises were broken:\n{shown}", broken.len());
        print!("  {}", self.cluster.command(&["audit"]).await?);
        control::run(self, &mut mysql).await
    }
}
