//! Registers this feature's background work.

use std::{sync::Arc, time::Duration};

use dibs_infra::jobs::Registry;

use super::{
    context::CouponsContext,
    events, expiry,
    jobs::{AnnounceIssued, MailCoupon, MailExpiry},
    mail::{self, CouponMail},
    own_codes, texting,
};
use crate::{
    localizer::Localizer,
    notify::messages::{self, ByText},
};

const EXPIRY_CHECK_EVERY: Duration = Duration::from_secs(1);

pub fn register(
    registry: &mut Registry,
    cx: &Arc<CouponsContext>,
    texts: Arc<dyn CouponMail>,
    localizer: Arc<dyn Localizer>,
) {
    registry.handle(&(cx.clone(), localizer), |(cx, localizer), job: AnnounceIssued| async move {
        events::announce_issued(&cx, &*localizer, job).await
    });
    let writing = &(cx.clone(), texts);
    messages::handle(
        registry,
        &cx.notify,
        writing,
        |(cx, texts), MailCoupon { coupon }| async move {
            mail::draft(&cx, &*texts, coupon, false).await
        },
    );
    messages::handle(
        registry,
        &cx.notify,
        writing,
        |(cx, texts), ByText(MailCoupon { coupon })| async move {
            texting::draft(&cx, &*texts, coupon).await
        },
    );
    messages::handle(
        registry,
        &cx.notify,
        writing,
        |(cx, texts), MailExpiry { coupon }| async move {
            mail::draft(&cx, &*texts, coupon, true).await
        },
    );
    own_codes::register(registry, cx);
    registry.repeat(EXPIRY_CHECK_EVERY, cx, |cx| async move { expiry::announce_due(&cx).await });
}
