//! What a node remembers of the settings that it has applied, and of its latest test messages.

use std::{collections::HashMap, time::Duration};

use dibs_domain::{contact::Contact, providers::Channel};
use dibs_infra::{TestAnswer, cache::LocalCache};
use tokio::sync::Mutex;

/// A test's answer is kept long enough for the second request of a double click.
const ANSWER_KEPT_FOR: Duration = Duration::from_secs(30);

pub struct ProviderState {
    /// The sealed settings that each channel last had. The lock is held from reading them to applying
    /// them, so that a slow poll cannot undo a change.
    pub(super) applied: Mutex<HashMap<Channel, String>>,
    /// The answers to tests, by recipient and idempotency key.
    pub(super) answers: LocalCache<(Contact, String), TestAnswer>,
}

impl Default for ProviderState {
    fn default() -> Self {
        Self { applied: Mutex::default(), answers: LocalCache::new(ANSWER_KEPT_FOR) }
    }
}
