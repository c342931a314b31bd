//! Registers this feature's background work.

use std::sync::Arc;

use dibs_domain::{contact::Contact, holder::Holder};
use dibs_infra::{
    Result,
    jobs::{Next, Registry},
};

use super::{context::JoiningContext, moving};
use crate::identity::{FillWallet, mailboxes, wallet_jobs::FillWallets};

pub fn register(registry: &mut Registry, cx: &Arc<JoiningContext>) {
    registry.handle(cx, |cx, FillWallets { accounts }| async move {
        moving::all(&cx.infra, &accounts).await.map(|()| Next::Done)
    });
    registry.handle(cx, finish_verifying);
}

/// Runs the job that the first release queued with a verification. That release recorded no
/// mailbox, so this does. A migration queues it too, for addresses whose mailbox SQL cannot name.
async fn finish_verifying(cx: Arc<JoiningContext>, job: FillWallet) -> Result<Next> {
    let mut tx = cx.infra.db.begin().await?;
    mailboxes::record(&mut tx, &[(Contact::Email(job.email), Holder::Account(job.account))])
        .await?;
    tx.commit().await?;
    moving::all(&cx.infra, &[job.account]).await.map(|()| Next::Done)
}
