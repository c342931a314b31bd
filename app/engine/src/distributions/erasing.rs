//! Erases the personal data in old lists.

use dibs_infra::{Result, boxed};

use super::{
    context::DistributionsContext,
    distribution::State,
    store::{self, erasing},
};

/// Erases some of the lists that are older than [`erasing::KEPT_DAYS`]. A draft that nobody has
/// sent in that time is cancelled first.
#[boxed]
pub async fn erase_old(cx: &DistributionsContext) -> Result<()> {
    let due = erasing::due(&mut *cx.infra.db.conn().await?).await?;
    for id in due {
        let mut tx = cx.infra.db.begin().await?;
        let mut distribution = store::lock(&mut tx, id).await?;
        if distribution.state == State::Draft {
            distribution.state = State::Cancelled;
            distribution.discard_reading();
            store::save(&mut tx, &distribution).await?;
        }
        tx.commit().await?;
        if distribution.is_finished() {
            erasing::erase(&mut *cx.infra.db.conn().await?, &distribution).await?;
        }
    }
    Ok(())
}
