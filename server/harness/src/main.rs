//! Runs benchmarks and fault injection against the `dibs` binary. Each run starts its own Dibs on
//! loopback, with private MySQL and Redis servers at full durability, and stops it afterwards.

mod baseline;
mod checkout;
mod claims;
mod crowd_client;
mod dashboard;
mod draws;
mod faults;
mod flood;
mod goods;
mod group;
mod http;
mod inbox;
mod lists;
mod load;
mod members;
mod neighbours;
mod node;
mod offers;
mod own_codes;
mod payments;
mod pebble;
mod poll;
mod ports;
mod sale;
mod sign_ins;
mod till;
mod upgrade;

use std::{
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use dibs_pretend_stripe::{Config, PretendStripe};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use self::{node::Node, pebble::Pebble, sale::opening::Crowd};

// Dibs uses this allocator, so the baseline servers that run in this process use it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    /// The binary to try
    #[arg(long)]
    dibs: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Measure speed
    Bench(Bench),
    /// Break things under load, and check that every promise was kept
    Faults(faults::Arguments),
}

#[derive(Args)]
struct Bench {
    /// [default: all]
    benchmarks: Vec<Benchmark>,
    /// How many coupons `upgrade` stores, rounded up to a thousand
    #[arg(long, default_value = "5000000", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    coupons: u64,
    /// How many accounts `rivals` stores
    #[arg(long, default_value = "800000", value_parser = clap::value_parser!(u32).range(100_000..=1_000_000))]
    accounts: u32,
    /// How many times to measure each alternative [default: 5 for those about claims, else 3]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    #[value(name = "rivals")]
    Comparison,
    #[value(name = "bare")]
    ReadOnly,
    Opening,
    GuestOpening,
    HttpsOpening,
    Spread,
    Stored,
    Group,
    Upgrade,
    SignIns,
    Dashboard,
    Claims,
    Lists,
    Members,
    OwnCodes,
    Checkout,
    Offers,
    Goods,
    Payments,
    Draws,
    Flood,
    Neighbours,
}

// The load generator runs on one thread, to take as little CPU as it can from what it measures.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { dibs, command } = Arguments::parse();
    let files = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
    match command {
        Command::Bench(arguments) => bench(&dibs, arguments).await,
        Command::Faults(arguments) => faults::run(&dibs, arguments).await,
    }
}

/// Runs the chosen benchmarks, or all if none is chosen, each on a fresh node. One that fails or
/// misses its aim does not keep the others from running.
async fn bench(dibs: &Path, arguments: Bench) -> Result<()> {
    use Benchmark::{Comparison, ReadOnly, Spread, Stored};
    let Bench { benchmarks, coupons, accounts, rounds } = arguments;
    let receivers = neighbours::Receivers::start()?;
    let mut failures = Vec::new();
    for benchmark in Benchmark::value_variants() {
        if benchmarks.is_empty() || benchmarks.contains(benchmark) {
            let stripe = PretendStripe::start(Config::default()).await?;
            let usual =
                if matches!(benchmark, Comparison | ReadOnly | Spread | Stored) { 5 } else { 3 };
            load::ROUNDS.store(rounds.unwrap_or(usual).into(), Ordering::Relaxed);
            let pebble = match benchmark {
                Benchmark::HttpsOpening => Some(Pebble::start().await?),
                _ => None,
            };
            let mut more =
                vec![("DIBS_STRIPE_URL", stripe.url()), ("DIBS_WEBHOOK_NETWORKS", "127.0.0.1/32")];
            more.extend(pebble.iter().flat_map(Pebble::settings));
            if *benchmark == Benchmark::Neighbours {
                more.extend(receivers.settings());
            }
            let node = Node::for_benchmarks(dibs, *benchmark == Benchmark::Flood, &more).await?;
            let outcome = match benchmark {
                Comparison => sale::comparison::run(&node, accounts as usize).await,
                ReadOnly => sale::read_only::run(&node).await,
                Benchmark::Opening | Benchmark::HttpsOpening => {
                    let crowd = pebble.as_ref().map_or(Crowd::SignedIn, Crowd::OverHttps);
                    sale::opening::run(&node, crowd).await
                }
                Benchmark::GuestOpening => sale::opening::run(&node, Crowd::Strangers).await,
                Spread => sale::spread::run(&node).await,
                Stored => sale::stored::run(dibs, &node).await,
                Benchmark::Group => group::cost::run(dibs, &node).await,
                Benchmark::Upgrade => Box::pin(upgrade::run(dibs, coupons)).await,
                Benchmark::SignIns => sign_ins::run(&node).await,
                Benchmark::Dashboard => dashboard::run(&node).await,
                Benchmark::Claims => claims::run(&node).await,
                Benchmark::Checkout => checkout::run(&node).await,
                Benchmark::Offers => offers::run(&node).await,
                Benchmark::Goods => goods::run(&node).await,
                Benchmark::Payments => payments::run(&node, &stripe).await,
                Benchmark::Draws => draws::run(&node).await,
                Benchmark::Members => members::run(&node).await,
                Benchmark::Neighbours => Box::pin(neighbours::run(&node, &receivers)).await,
                Benchmark::OwnCodes => own_codes::run(&node).await,
                Benchmark::Flood => flood::run(&node).await,
                Benchmark::Lists => lists::run(&node).await,
            };
            if let Err(error) = outcome.and(node.stop().await) {
                eprintln!("  Failed: {error:?}");
                failures.push(error.to_string());
            }
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}
