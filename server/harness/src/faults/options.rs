//! The options of a fault run: its seed, its size, and the servers that it runs on.

use clap::Args;

#[derive(Args, Clone, Copy)]
pub struct Options {
    /// Picks the requests and the order of the faults
    #[arg(long, default_value = "1")]
    pub seed: u64,
    /// Each fault once, under a light load, with no limit on how long an answer takes
    #[arg(long)]
    pub short: bool,
    /// [default: each in turn]
    #[arg(long)]
    pub only: Option<Setup>,
}

/// A setup is the kind of Redis deployment that the nodes use. The Sentinel setup also has a MySQL
/// replica.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Setup {
    Single,
    Sentinel,
    Cluster,
}

impl Options {
    pub fn rounds(self) -> usize {
        if self.short { 1 } else { 3 }
    }

    /// Returns how many scenarios start each second. Stocks, lists and the number of shoppers are
    /// sized in proportion.
    pub fn scenarios_per_second(self) -> usize {
        if self.short { 50 } else { 400 }
    }
}
