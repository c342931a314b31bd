//! Makes a suspended shop's jobs wait.

use std::time::Duration;

use dibs_domain::refusal::{Reason, Refusal};
use dibs_infra::{Error, Result, jobs::Next};

const RETRY_WHILE_SUSPENDED: Duration = Duration::from_secs(60);

/// Turns a job's "shop suspended" refusal into a later run, and passes other errors on. The job so
/// uses up none of its tries, and goes on once the shop is reinstated.
pub fn wait_if_suspended(error: Error) -> Result<Next> {
    match error {
        Error::Refused(Refusal { reason: Some(Reason::ShopSuspended), .. }) => {
            Ok(Next::Again(RETRY_WHILE_SUSPENDED))
        }
        error => Err(error),
    }
}
