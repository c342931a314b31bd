//! Lets the operator see, retry and discard the jobs that ran out of tries.

use dibs_domain::id::AccountId;
use dibs_infra::{
    Page, Paged, Result, boxed,
    jobs::{self, DeadJob},
};

use super::context::OpsContext;
use crate::identity::operator;

#[boxed]
pub async fn list(cx: &OpsContext, caller: AccountId, page: Page) -> Result<Paged<DeadJob>> {
    operator::require(&cx.identity, caller).await?;
    jobs::dead(&mut *cx.infra.db.conn().await?, page).await
}

/// Queues a dead job again, or every dead job if `id` is `None`.
#[boxed]
pub async fn retry(cx: &OpsContext, caller: AccountId, id: Option<u64>) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    jobs::retry_dead(&cx.infra.db, id).await
}

/// Deletes a dead job, and runs the clean-up that its kind has registered.
#[boxed]
pub async fn discard(cx: &OpsContext, caller: AccountId, id: u64) -> Result<()> {
    operator::require(&cx.identity, caller).await?;
    cx.jobs.discard(&cx.infra.db, id).await
}
