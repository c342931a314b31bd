//! What an account's owner is shown of their second factor.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, boxed};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::store;
use crate::identity::context::IdentityContext;

#[derive(Serialize, ToSchema)]
pub struct SecondFactorStatus {
    pub added_at: Timestamp,
    pub recovery_codes_left: u32,
    /// True if the app's key was lost with the installation's secret. Only recovery codes work
    /// until the app is set up again.
    pub needs_setup: bool,
}

/// Describes an account's second factor, if it has one.
#[boxed]
pub async fn status_of(
    cx: &IdentityContext,
    account: AccountId,
) -> Result<Option<SecondFactorStatus>> {
    let found = store::find(&mut *cx.infra.db.conn().await?, account).await?;
    Ok(found.map(|factor| SecondFactorStatus {
        added_at: factor.added_at,
        recovery_codes_left: factor.recovery_hashes.len() as u32,
        needs_setup: factor.key(&cx.infra.secret).is_none(),
    }))
}
