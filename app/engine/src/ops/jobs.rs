//! The jobs that this feature queues.

use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

/// Runs the audit: each night, or because an operator asked.
#[derive(Serialize, Deserialize)]
pub struct Audit {}

impl Job for Audit {
    const KIND: &str = "audit";
    const QUEUE: Queue = Queue { name: "audit", concurrency: 1 };
}

/// Writes a backup to the worker's folder of backups.
#[derive(Serialize, Deserialize)]
pub struct BackUp {}

impl Job for BackUp {
    const KIND: &str = "back_up";
    const QUEUE: Queue = Queue { name: "backups", concurrency: 1 };
}
