//! The step that asks for a refund, and follows the provider's list of a payment's refunds and disputes.

use std::time::Duration;

use dibs_infra::{
    Result,
    payments::{Dispute, Failure, Provider, Refund, RefundState},
};

use super::{
    context::PaymentsContext,
    payment::{Notice, Payment, State},
    steps::{self, Step},
};
use crate::goods::orders;

const LONGEST_POLL: Duration = Duration::from_secs(3_600);

pub async fn follow(cx: &PaymentsContext, seen: &Payment) -> Result<Step> {
    let reached = steps::reach(cx, seen).await?;
    let (Some((_, provider)), Some(reference)) = (reached, seen.reference.as_deref()) else {
        return out_of_reach(cx, seen).await;
    };
    let (currency, mut refusal) = (seen.request.currency, None);
    if seen.is_refund_unanswered() {
        let made = provider.refund(&seen.key("refund"), reference, currency).await;
        match made {
            Ok(Refund { state: RefundState::Failed(why), .. }) => refusal = Some(why),
            Ok(refund) => return record_own(cx, seen, &refund).await,
            // It may have been refunded already, which the list will show.
            Err(Failure::Refused(why)) => refusal = Some(why),
            Err(failure) => return Err(steps::failed(cx, seen, failure).await),
        }
    }
    let refunds = match provider.refunds(reference, currency).await {
        Err(Failure::Refused(_)) if refusal.is_some() => Vec::new(),
        listed => listed?,
    };
    let covering = seen.covering_refund(&refunds);
    if seen.state == State::Paid && covering.is_some() {
        return refund_order(cx, seen, covering).await;
    }
    // A dispute may be why a refund has failed, before any event has told of it.
    let dispute = match seen.has_news || covering.is_none() {
        true => read_dispute(&*provider, seen, reference).await?,
        false => seen.dispute,
    };
    // Save only if the row is unchanged. Otherwise another job has stored lists that may be newer,
    // and this job reads them again.
    steps::update(cx, seen.id, &|payment| {
        if payment == seen {
            payment.dispute = dispute;
            payment.follow_refunds(&refunds, refusal.as_ref());
        }
    })
    .await?;
    let is_pending = refunds.iter().any(|refund| refund.state == RefundState::Pending);
    // A new refund does not wait yet: the next step first queues the buyer's notice of it.
    let is_waiting = is_pending && covering.is_some() && seen.notice() == Some(Notice::Refund);
    let pause = steps::next_poll(cx, seen, LONGEST_POLL);
    Ok(if is_waiting { Step::Wait(pause) } else { Step::Continue })
}

/// Returns the state of a payment's disputes. A key that may not read them holds up no refund.
async fn read_dispute(
    provider: &dyn Provider,
    seen: &Payment,
    reference: &str,
) -> Result<Option<Dispute>> {
    match provider.disputes(reference).await {
        Err(Failure::Refused(why)) => {
            tracing::warn!("a payment's disputes could not be read: {why}");
            Ok(seen.dispute)
        }
        listed => Ok(listed?.into_iter().max()),
    }
}

/// Records the refund that the provider has just made or begun.
async fn record_own(cx: &PaymentsContext, seen: &Payment, refund: &Refund) -> Result<Step> {
    steps::update(cx, seen.id, &|payment| {
        if payment.is_refund_unanswered() {
            payment.refund_id = Some(refund.id.clone());
            if refund.state == RefundState::Succeeded && refund.amount >= payment.amount {
                (payment.state, payment.refunded) = (State::Refunded, refund.amount);
            }
        }
    })
    .await?;
    Ok(Step::Continue)
}

/// Refunds the order whose payment was refunded in full at the provider.
async fn refund_order(
    cx: &PaymentsContext,
    seen: &Payment,
    refund_id: Option<String>,
) -> Result<Step> {
    steps::update(cx, seen.id, &|payment| {
        if payment.state == State::Paid {
            payment.refund_id.clone_from(&refund_id);
        }
    })
    .await?;
    orders::record_refund(&cx.goods, seen.sale, seen.order).await.map(|()| Step::Continue)
}

/// Marks a refund as failed because the shop no longer uses the provider's account that took the
/// money. The shop must refund it there by hand.
async fn out_of_reach(cx: &PaymentsContext, seen: &Payment) -> Result<Step> {
    steps::update(cx, seen.id, &|payment| {
        payment.has_news = false;
        if payment.state == State::Refunding {
            payment.state = State::RefundFailed;
        }
    })
    .await?;
    Ok(Step::Continue)
}
