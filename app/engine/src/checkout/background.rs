//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{
    context::CheckoutContext,
    lapses,
    low_budget::{self, BudgetMail},
};
use crate::{
    identity::IdentityContext,
    notify::{NotifyContext, messages},
};

const LAPSE_CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(
    registry: &mut Registry,
    cx: &Arc<CheckoutContext>,
    notify: &Arc<NotifyContext>,
    identity: &Arc<IdentityContext>,
    texts: Arc<dyn BudgetMail>,
) {
    registry.repeat(LAPSE_CHECK_EVERY, cx, |cx| async move { lapses::expire_due(&cx, None).await });
    let context = (cx.clone(), identity.clone(), texts);
    messages::handle(registry, notify, &context, |(cx, identity, texts), job| async move {
        low_budget::draft(&cx, &identity, &*texts, job).await
    });
}
