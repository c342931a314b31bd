//! Checks one queued text against STOP and the limits, and hands it to the provider.

use std::time::Duration;

use dibs_domain::{refusal::Reason, text_kind::TextKind};
use dibs_infra::{
    Result,
    sms::{Outcome, Sms},
};

use super::{
    counts::{self, Counter},
    limits::{self, Share},
    numbers, store,
    text::Text,
};
use crate::notify::{context::NotifyContext, messages::Cause};

/// Providers cannot tell a repeat from a new text, so one whose fate is unknown is tried only this
/// many times in all.
const MAX_UNCONFIRMED_TRIES: u32 = 2;
/// A coupon that waits for the next day's cap looks again after this long at most, in case the
/// operator has raised it.
const LONGEST_WAIT: Duration = Duration::from_secs(6 * 60 * 60);

/// What came of a text's turn.
pub enum Delivery {
    Sent,
    /// It will never be sent. The string holds the provider's words, if there are any.
    Unsent(Cause, String),
    /// The provider turned this try down, in these words.
    Deferred(String),
    /// It must wait this long, through no fault of its own.
    Wait(Duration),
}

/// Sends a text, unless something forbids it. `is_bulk` says that nobody is waiting for it.
pub async fn send(cx: &NotifyContext, Text { sms, shop }: Text, is_bulk: bool) -> Result<Delivery> {
    let unsent = |cause| Delivery::Unsent(cause, String::new());
    if let Some(cause) = obstacle(cx, &sms).await? {
        return Ok(unsent(cause));
    }
    let (now, share) = (cx.infra.now(), if is_bulk { Share::Bulk } else { Share::Awaited });
    let daily = limits::daily_counters(shop, now);
    // A code was counted when it was asked for.
    let counters: &[Counter] = if sms.kind == TextKind::Code { &[] } else { &daily };

    // The try is stored first, so that it also counts if this worker dies in it.
    let mut tx = cx.infra.db.begin().await?;
    if store::tries(&mut tx, &sms.id).await? >= MAX_UNCONFIRMED_TRIES {
        return Ok(unsent(Cause::Unconfirmed));
    }
    if !counters.is_empty() && !limits::admit(cx, &mut tx, counters, share).await? {
        // Only a coupon is still worth sending tomorrow.
        return Ok(match sms.kind {
            TextKind::Coupon => Delivery::Wait(LONGEST_WAIT.min(daily[0].time_left(now))),
            _ => unsent(Cause::OverCap),
        });
    }
    store::add_try(&mut tx, &sms.id);
    tx.commit().await?;

    let outcome = cx.sms.send(&sms).await?;
    if !matches!(outcome, Outcome::Sent | Outcome::Unconfirmed(_)) {
        let mut tx = cx.infra.db.begin().await?;
        if !counters.is_empty() {
            counts::subtract(&mut tx, counters);
        }
        store::remove_try(&mut tx, &sms.id);
        tx.commit().await?;
    }
    record(cx, &sms, outcome).await
}

/// Checks a test shop's text as far as its number goes, and gives it back unsent. It asks nothing of
/// the provider, and counts towards no cap.
pub async fn check_for_test(cx: &NotifyContext, text: Text) -> Result<Result<Sms, Cause>> {
    let obstacle = numbers::obstacle_in_number(cx, &text.sms.to, None).await?;
    Ok(obstacle.map_or(Ok(text.sms), |reason| Err(cause_of(&reason))))
}

fn cause_of(reason: &Reason) -> Cause {
    match reason {
        Reason::NotMobile => Cause::NotMobile,
        Reason::CountryNotTexted => Cause::OtherCountry,
        _ => Cause::NoTexts,
    }
}

/// Returns why a text may not go to its number, if it may not. A code goes even after a STOP, since
/// its recipient has just asked for it.
async fn obstacle(cx: &NotifyContext, sms: &Sms) -> Result<Option<Cause>> {
    Ok(match numbers::obstacle(cx, sms.kind, &sms.to, None).await? {
        Some(reason) => Some(cause_of(&reason)),
        None if sms.kind == TextKind::Code => None,
        None => {
            let has_stopped = store::has_stopped(&mut *cx.infra.db.conn().await?, &sms.to).await?;
            has_stopped.then_some(Cause::Unsubscribed)
        }
    })
}

/// Stores what the provider's answer says about the number or about the provider itself.
async fn record(cx: &NotifyContext, sms: &Sms, outcome: Outcome) -> Result<Delivery> {
    if let Outcome::Refused(why) | Outcome::Deferred(why) = &outcome {
        tracing::warn!("a {} text was not accepted: {why}", sms.kind.name());
    }
    Ok(match outcome {
        Outcome::Sent => {
            cx.text_pause.clear(&cx.infra).await;
            Delivery::Sent
        }
        Outcome::Stopped => {
            store::add_stop(&mut *cx.infra.db.conn().await?, &sms.to).await?;
            Delivery::Unsent(Cause::Unsubscribed, String::new())
        }
        Outcome::Refused(why) => Delivery::Unsent(Cause::Refused, why),
        Outcome::Deferred(why) => Delivery::Deferred(why),
        Outcome::Blocked(why) | Outcome::Unconfirmed(why) => {
            tracing::error!("texts are paused, and wait in their queue. The provider: {why}");
            cx.text_pause.mark(&cx.infra, &why).await?;
            // It waits longer than the pause, so that another text is tried first.
            Delivery::Wait(cx.sms.pause().unwrap_or_default() * 2)
        }
    })
}
