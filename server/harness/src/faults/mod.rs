//! The fault run puts two nodes under a seeded load, and injects one fault after another. It
//! records every answer, and afterwards checks the answers against each other and against MySQL.
//!
//! `inject` causes the faults, `load`, `guests`, `cards` and `merchant` make the traffic, and `history`
//! records it. `answers`, `refusals`, `database`, `joining` and `ledger` are the checks, and `control`
//! proves that a check can fail.

mod answers;
mod cards;
mod client;
mod cluster;
mod commits;
mod control;
mod database;
mod final_pass;
mod fixture;
mod guests;
mod history;
mod inject;
mod joining;
mod ledger;
mod load;
mod merchant;
mod options;
mod person;
mod poll;
mod proxy;
mod redis;
mod refusals;
mod replica;
mod report;
mod run;

use std::{cell::Cell, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::OptionFuture;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use sqlx::ConnectOptions;
use strum::IntoEnumIterator;
use tokio::time::{Instant, sleep, timeout};

pub use self::options::Options;
use self::{cluster::Cluster, inject::Fault, options::Setup, run::Run};
use crate::node::Node;

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// The load runs undisturbed for this long between faults.
const BETWEEN_FAULTS: Duration = Duration::from_secs(2);

pub async fn run(dibs: &Path, options: Options) -> Result<()> {
    // A host is a Dibs that only runs a private MySQL, and restarts it when it is killed. It goes
    // in the temporary folder because a Unix socket needs a short path.
    let start = async || Node::start(dibs, &std::env::temp_dir(), &[("DIBS_LOG", "off")]).await;
    for setup in Setup::iter().filter(|setup| options.only.is_none_or(|only| only == *setup)) {
        let host = start().await?;
        // A private MariaDB keeps no binary log, so it cannot have a replica.
        let has_replica =
            setup == Setup::Sentinel && host.flavour().is_ok_and(|flavour| flavour == "MySQL");
        let (outcome, stopped) =
            match OptionFuture::from(has_replica.then(&start)).await.transpose() {
                Ok(replica) => {
                    let outcome = run_on(options, setup, &host, replica.as_ref()).await;
                    (outcome, OptionFuture::from(replica.map(Node::stop)).await.unwrap_or(Ok(())))
                }
                Err(error) => (Err(error), Ok(())),
            };
        outcome.and(stopped).and(host.stop().await)?;
    }
    Ok(())
}

async fn run_on(options: Options, setup: Setup, host: &Node, replica: Option<&Node>) -> Result<()> {
    println!("\nFaults on {} and Redis ({setup}), seed {}", host.flavour()?, options.seed);
    let run = Run::prepare(options, setup, Cluster::start(setup, host, replica).await?).await?;
    let outcome = tokio::select! {
        outcome = timeout(TIME_LIMIT, run.inject_and_check()) => outcome.context("it ran out of time").flatten(),
        _ = tokio::signal::ctrl_c() => bail!("interrupted"),
    };
    outcome.with_context(|| match report::keep_evidence(&run) {
        Ok(folder) => format!("the answers and the nodes' logs are in {}", folder.display()),
        Err(error) => format!("the evidence could not be kept: {error}"),
    })
}

impl Run<'_> {
    /// Injects every fault under load, then resolves the unknown outcomes and runs every check.
    async fn inject_and_check(&self) -> Result<()> {
        let (mut rng, mut windows) = (StdRng::seed_from_u64(self.options.seed), Vec::new());
        let is_over = Cell::new(false);
        self.cluster.wait_for_recovery(&self.client).await?;
        self.open_card_sales().await?;
        self.next_fixture().await?;
        let faults = async {
            for _ in 0..self.options.rounds() {
                let mut faults =
                    Vec::from_iter(Fault::iter().filter(|fault| fault.applies_to(self)));
                faults.shuffle(&mut rng);
                for fault in faults {
                    let window = fault.inject(self, &mut rng).await;
                    windows.push(window.with_context(|| format!("in the fault: {fault}"))?);
                    sleep(BETWEEN_FAULTS).await;
                }
            }
            is_over.set(true);
            anyhow::Ok(())
        };
        let began = Instant::now();
        tokio::try_join!(faults, load::run(self, &is_over))?;
        let mut violations = report::print_faults(self, &windows, began.elapsed());

        final_pass::replay_operations(self).await?;
        let mut mysql = self.cluster.database().connect().await?;
        violations.extend(final_pass::sell_remaining_stock(self, &mut mysql).await?);
        violations.extend(joining::check(self).await?);
        violations.extend(answers::check(&self.history));
        violations.extend(refusals::check(self));
        violations.extend(database::check(self, &mut mysql).await?);
        violations.extend(ledger::check_once_settled(self, &mut mysql).await?);
        violations.extend(report::check_logs(self)?);
        report::print_totals(self).await?;
        ledger::print_totals(self)?;
        let shown = violations[..violations.len().min(20)].join("\n");
        ensure!(violations.is_empty(), "{} promises were broken:\n{shown}", violations.len());
        print!("  {}", self.cluster.command(&["audit"]).await?);
        control::run(self, &mut mysql).await?;
        control::run_on_payments(self, &mut mysql).await
    }
}
