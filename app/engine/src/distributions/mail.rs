//! Stops a list's remaining mail and texts.

use dibs_domain::id::{DistributionId, MailingId};
use dibs_infra::{Result, boxed};

use super::{context::DistributionsContext, reads};
use crate::{
    notify::messages,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
};

/// Sends no more of a list's mail or texts. Its coupons stay valid, and the rest of them are still
/// issued. Asking again changes nothing.
#[boxed]
pub async fn stop_mail(
    cx: &DistributionsContext,
    auth: &ManagerAuth,
    id: DistributionId,
) -> Result<()> {
    let distribution = reads::get(cx, auth, id).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    if messages::store::stop(&mut tx, MailingId(id.0), distribution.shop).await? {
        activity::record(
            &mut tx,
            activity_id,
            auth,
            Some(distribution.template),
            Event::ListMailStopped,
        )?;
    }
    tx.commit().await
}
