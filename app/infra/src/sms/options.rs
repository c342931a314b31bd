//! What the client for texts is started with.

use std::{path::PathBuf, time::Duration};

#[derive(Clone)]
pub struct SmsOptions {
    /// Names the provider, with its credentials. If there is one here, no other can be
    /// chosen while the node runs.
    pub url: Option<String>,
    /// Where texts are written as `.txt` files, when the URL is `file:`.
    pub folder: PathBuf,
    /// The public address at which the provider can report on a text.
    pub callback_url: Option<String>,
    /// The most texts that each node sends in a second.
    pub per_second: f64,
    /// How long the provider may take over one text.
    pub timeout: Duration,
    pub limits: SmsLimits,
}

/// The operator's limits on what texts may cost. The client's callers enforce them.
#[derive(Clone)]
pub struct SmsLimits {
    /// The countries that the operator has listed, such as `US`, if any.
    pub countries: Option<Vec<String>>,
    pub daily_cap: u32,
    pub shop_daily_cap: u32,
}
