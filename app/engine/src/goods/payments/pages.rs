//! The steps that make a payment's page, read it back, and close it.

use std::time::Duration;

use dibs_domain::{order::Status, refusal::Code};
use dibs_infra::{
    Result, db,
    payments::{Failure, NewPage, PageState},
};
use jiff::{SignedDuration, Timestamp};

use super::{
    context::PaymentsContext,
    paying::RETURN_PATH,
    payment::{Payment, RefundCause, State},
    steps::{self, Step},
    store::accounts,
};
use crate::goods::orders;

/// A page that could not be made in this long is given up, while its expiry is still far enough off
/// for the provider to accept.
const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_mins(20);
const LONGEST_POLL: Duration = Duration::from_secs(120);

/// Makes the page. If the answer is lost, the same key gets it again. A page whose address was never
/// stored has been shown to nobody, so it is safe to forget.
pub async fn open(cx: &PaymentsContext, seen: &Payment) -> Result<Step> {
    let time_left = time_left(cx, seen, seen.created_at + GIVE_UP_AFTER).await?;
    let Some(time_left) = time_left else { return give_up(cx, seen, None).await };
    let Some((account, provider)) = steps::reach(cx, seen).await? else {
        return give_up(cx, seen, None).await;
    };
    let request = &seen.request;
    let page = NewPage {
        reference: seen.order.to_string(),
        description: &request.description,
        amount: seen.amount,
        currency: request.currency,
        language: request.language,
        success_url: format!("{}{RETURN_PATH}", request.order_url),
        cancel_url: &request.order_url,
        expires_at: seen.page_ends_at(),
    };
    let made = provider.open_page(&seen.key("page"), &page).await;
    let made = match made {
        Ok(made) => made,
        Err(Failure::Refused(why)) => return give_up(cx, seen, Some(why)).await,
        Err(Failure::KeyRefused) => {
            accounts::mark_key_refused(&mut *cx.infra.db.conn().await?, &account).await?;
            return give_up(cx, seen, Some("HTTP 401".into())).await;
        }
        Err(failure) => return Err(steps::failed(cx, seen, failure).await),
    };
    steps::update(cx, seen.id, &|payment| {
        if payment.state == State::Starting {
            payment.state = State::Open;
            (payment.page_id, payment.page_url) = (Some(made.id.clone()), Some(made.url.clone()));
        }
    })
    .await?;
    Ok(Step::Wait(steps::next_poll(cx, seen, LONGEST_POLL).min(time_left)))
}

async fn give_up(cx: &PaymentsContext, seen: &Payment, refusal: Option<String>) -> Result<Step> {
    steps::update(cx, seen.id, &|payment| {
        if payment.state == State::Starting {
            (payment.state, payment.refusal) = (State::Closed, refusal.clone());
        }
    })
    .await?;
    Ok(Step::Continue)
}

/// Records what the provider says of the page. It first closes the page if the order can no longer
/// be paid on it.
pub async fn check(cx: &PaymentsContext, seen: &Payment) -> Result<Step> {
    let (time_left, currency) =
        (time_left(cx, seen, seen.page_ends_at()).await?, seen.request.currency);
    let must_close = seen.state == State::Open && time_left.is_none();
    let reached = steps::reach(cx, seen).await?;
    let page = match (&reached, &seen.page_id) {
        (Some((_, provider)), Some(id)) if must_close => provider.close_page(id, currency).await?,
        (Some((_, provider)), Some(id)) => provider.read_page(id, currency).await?,
        _ => PageState::Closed,
    };
    match (&page, seen.state, time_left) {
        (PageState::Open, State::Open, None) => Err(Code::Busy.into()),
        (PageState::Open, State::Open, Some(time_left)) => {
            Ok(Step::Wait(steps::next_poll(cx, seen, LONGEST_POLL).min(time_left)))
        }
        _ => {
            steps::update(cx, seen.id, &|payment| record(payment, seen, &page)).await?;
            Ok(Step::Continue)
        }
    }
}

/// Records a page's state. Money that was taken is recorded whatever has happened meanwhile.
/// Anything else counts only if the payment is still as it was `seen`.
fn record(payment: &mut Payment, seen: &Payment, page: &PageState) {
    match page {
        PageState::Paid { reference, amount, is_in_currency } if payment.reference.is_none() => {
            (payment.state, payment.reference) = (State::Taken, Some(reference.clone()));
            if *amount != payment.amount || !is_in_currency {
                payment.amount = *amount;
                payment.start_refund(RefundCause::WrongAmount);
            }
        }
        _ if payment != seen => return,
        _ => payment.state = State::Closed,
    }
    payment.has_news = false;
}

/// Returns how long the order can still be paid, by MySQL's clock and up to `limit`, if it can.
async fn time_left(
    cx: &PaymentsContext,
    payment: &Payment,
    limit: Timestamp,
) -> Result<Option<Duration>> {
    let mut conn = cx.infra.db.conn().await?;
    let order = orders::by_ids(&mut conn, &[payment.order]).await?.pop().ok_or(Code::NotFound)?;
    let left = order.expires_at.min(limit).duration_since(db::now(&mut conn).await?);
    Ok((order.state == Status::Unpaid && left.is_positive()).then(|| left.unsigned_abs()))
}
