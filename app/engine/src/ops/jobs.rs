//! The jobs that this feature queues.

use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

/// Runs the audit that an operator asked for.
#[derive(Serialize, Deserialize)]
pub struct Audit {}

impl Job for Audit {
    const KIND: &str = "audit";
    const QUEUE: Queue = Queue { name: "audit", concurrency: 1 };
}
