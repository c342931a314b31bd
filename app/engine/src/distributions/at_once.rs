//! Sends a list without waiting for a worker.

use dibs_domain::id::DistributionId;
use dibs_infra::Result;

use super::{context::DistributionsContext, delivery, reading, reads};
use crate::shops::ManagerAuth;

/// Does the work of a short list's jobs now. They stay queued, and finish whatever is left.
pub async fn deliver_at_once(
    cx: &DistributionsContext,
    auth: &ManagerAuth,
    id: DistributionId,
) -> Result<()> {
    Box::pin(reading::run(cx, id)).await?;
    // A worker may have taken the reading over.
    if reads::get(cx, auth, id).await?.is_read {
        Box::pin(delivery::run(cx, id)).await?;
    }
    Ok(())
}
