//! Benchmarks of the release binary. Each starts its own Dibs on loopback, with private servers
//! at full durability, and stops it afterwards.

mod baseline;
mod checkout;
mod claims;
mod goods;
mod http;
mod lists;
mod node;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// The binary to measure
    #[arg(long)]
    dibs: PathBuf,
    /// [default: all]
    benchmarks: Vec<Benchmark>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Claims,
    Lists,
    Checkout,
    Goods,
}

// One thread, so that the load takes as little as it can from what it measures.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { dibs, benchmarks } = Arguments::parse();
    for benchmark in Benchmark::value_variants() {
        if benchmarks.is_empty() || benchmarks.contains(benchmark) {
            let node = node::Node::start(&dibs).await?;
            let outcome = match benchmark {
                Benchmark::Claims => claims::run(&node).await,
                Benchmark::Checkout => checkout::run(&node).await,
                Benchmark::Goods => goods::run(&node).await,
                Benchmark::Lists => lists::run(&node).await,
            };
            node.stop().await?;
            outcome?;
        }
    }
    Ok(())
}
