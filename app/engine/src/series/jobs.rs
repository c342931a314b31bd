//! The messages that this feature queues.

use dibs_domain::{
    id::{AccountId, SeriesId},
    series::Obstacle,
};
use dibs_infra::jobs::Queue;
use serde::{Deserialize, Serialize};

use crate::notify::messages::{self, Message};

/// Tells one of a shop's owners that a series has paused itself.
#[derive(Serialize, Deserialize)]
pub struct MailSeriesStopped {
    pub series: SeriesId,
    pub owner: AccountId,
    pub obstacle: Obstacle,
    /// The id of the line in the activity log, which tells this pause from an earlier one.
    pub activity: u64,
}

impl Message for MailSeriesStopped {
    const KIND: &str = "mail_series_stopped";
    const PRIORITY: Queue = messages::ACCOUNT;
}
