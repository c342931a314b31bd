//! Registers shipping's background work.

use std::sync::Arc;

use dibs_infra::jobs::Registry;

use super::{
    address_store,
    jobs::MailShipped,
    mail::{self, ShippingMail},
};
use crate::{
    goods::GoodsContext,
    notify::{
        NotifyContext,
        messages::{self, ByText},
    },
};

pub fn register(
    registry: &mut Registry,
    cx: &Arc<GoodsContext>,
    notify: &Arc<NotifyContext>,
    texts: Arc<dyn ShippingMail>,
) {
    let writing = &(cx.clone(), texts);
    messages::handle(registry, notify, writing, |(cx, texts), job: MailShipped| async move {
        mail::draft(&cx, &*texts, job, false).await
    });
    messages::handle(
        registry,
        notify,
        writing,
        |(cx, texts), ByText::<MailShipped>(job)| async move {
            mail::draft(&cx, &*texts, job, true).await
        },
    );
    registry.sweep(address_store::SWEEP);
}
