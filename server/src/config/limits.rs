//! Settings for rate limits and capacity. Each applies to one node.

use std::{num::NonZeroU32, time::Duration};

use clap::{Parser, value_parser};

use crate::http::{Connections, Limits};

#[derive(Parser, Clone)]
#[command(next_help_heading = "Limits, for each node")]
pub struct LimitsConfig {
    /// Requests a second from one account; 30 seconds' worth may come at once
    #[arg(long, env = "DIBS_ACCOUNT_RATE", global = true, default_value = "20")]
    account_rate: NonZeroU32,

    /// The same from one network address, which a whole campus may share
    #[arg(long, env = "DIBS_ADDRESS_RATE", global = true, default_value = "5000")]
    address_rate: NonZeroU32,

    /// The same from one API key or member of staff, on their shop's routes
    #[arg(long, env = "DIBS_KEY_RATE", global = true, default_value = "10000")]
    key_rate: NonZeroU32,

    /// Shoppers' requests in progress; more are answered busy
    #[arg(long, env = "DIBS_MAX_REQUESTS", global = true, default_value = "15000")]
    max_requests: NonZeroU32,

    /// Open connections; more are answered busy
    #[arg(long, env = "DIBS_MAX_CONNECTIONS", global = true, default_value = "30000")]
    max_connections: NonZeroU32,

    /// How long a connection may be idle, or stall in a request or an answer
    #[arg(long, env = "DIBS_IDLE_SECONDS", global = true, default_value = "30")]
    #[arg(value_parser = value_parser!(u64).range(1..=3_600))]
    idle_seconds: u64,
}

impl LimitsConfig {
    pub fn requests(&self) -> Limits {
        let Self { account_rate, address_rate, key_rate, .. } = *self;
        Limits { account_rate, address_rate, key_rate, requests: self.max_requests.get() }
    }

    pub fn connections(&self) -> Connections {
        Connections {
            most: self.max_connections.get(),
            idle_timeout: Duration::from_secs(self.idle_seconds),
        }
    }
}
