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
mod refusals;
mod report;
mod settle;
mod stage;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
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

/// `host` only runs MySQL, and starts it again when it is killed.
pub async fn run(host: &Node, plan: Plan) -> Result<()> {
    println!("\nFaults on {}, seed {}", host.flavour()?, plan.seed);
    let run = Run::prepare(plan, Cluster::start(host).await?).await?;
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
        self.next_stage().await?;
        let faults = async {
            for _ in 0..self.plan.rounds() {
                let mut faults = Vec::from_iter(Fault::iter());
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
        report::totals(self)?;
        let shown = broken[..broken.len().min(20)].join("\n");
        ensure!(broken.is_empty(), "{} promises were broken:\n{shown}", broken.len());
        print!("  {}", self.cluster.command(&["audit"]).await?);
        control::run(self, &mut mysql).await
    }
}
