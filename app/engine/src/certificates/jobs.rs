//! The jobs that this feature queues.

use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

use super::row::Subject;

/// Makes one try at getting a certificate, if one is due.
#[derive(Serialize, Deserialize)]
pub struct OrderCertificate {
    pub subject: Subject,
}

impl Job for OrderCertificate {
    const KIND: &str = "order_certificate";
    const QUEUE: Queue = Queue { name: "certificates", concurrency: 1 };
}
