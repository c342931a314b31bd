//! The job that takes a payment from step to step, until there is nothing more to do.
//!
//! Every step is safe to repeat, and is chosen from the stored row alone. So a node may die at any
//! point, and two jobs may overlap.

use std::time::Duration;

use dibs_domain::{reference::Reference, refusal::Code};
use dibs_infra::{
    Result,
    cache::jittered,
    db,
    jobs::{self, Next},
};

use super::{
    context::PaymentsContext,
    jobs::{FollowPayment, PollPayment},
    pages,
    payment::{Payment, State},
    refunds,
    steps::{self, Step},
    store::rows,
    telling,
};
use crate::goods::orders;

/// After this many steps in a row, other jobs get their turn.
const MAX_STEPS: usize = 8;
const SECOND: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// A buyer is watching a page that is starting, so that is tried again sooner.
const LONGEST_RETRY_OF_START: Duration = Duration::from_secs(4);

/// Follows a payment that has just been started or woken, and leaves any waiting to a poll.
pub async fn follow(cx: &PaymentsContext, job: FollowPayment) -> Result<Next> {
    match run(cx, job).await? {
        Outcome::Done => Ok(Next::Done),
        Outcome::Retry(delay) => Ok(Next::Again(delay)),
        Outcome::Poll(delay) => {
            let mut conn = cx.infra.db.conn().await?;
            let time = db::now(&mut conn).await? + delay;
            jobs::enqueue(&mut conn, &[PollPayment(job)], Some(time)).await.map(|()| Next::Done)
        }
    }
}

pub async fn poll(cx: &PaymentsContext, job: FollowPayment) -> Result<Next> {
    Ok(match run(cx, job).await? {
        Outcome::Done => Next::Done,
        Outcome::Retry(delay) | Outcome::Poll(delay) => Next::Again(delay),
    })
}

enum Outcome {
    Done,
    /// The provider or MySQL is busy. That costs the job no try, however long it lasts.
    Retry(Duration),
    Poll(Duration),
}

async fn run(cx: &PaymentsContext, job: FollowPayment) -> Result<Outcome> {
    for _ in 0..MAX_STEPS {
        let payment = rows::get(&mut *cx.infra.db.conn().await?, job.payment).await?;
        if payment.wakes != job.wake {
            return Ok(Outcome::Done);
        }
        match Box::pin(step(cx, &payment)).await {
            Ok(Step::Continue) => {}
            Ok(Step::Wait(delay)) => return Ok(Outcome::Poll(delay)),
            Ok(Step::Rest) => return Ok(Outcome::Done),
            Err(error) if error.code() == Some(Code::Busy) => {
                let is_starting = payment.state == State::Starting;
                let longest = if is_starting { LONGEST_RETRY_OF_START } else { LONGEST_RETRY };
                let delay = steps::pause_since(cx, payment.changed_at, (SECOND, longest));
                return Ok(Outcome::Retry(jittered(delay)));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Outcome::Retry(SECOND))
}

async fn step(cx: &PaymentsContext, payment: &Payment) -> Result<Step> {
    if payment.notice_due().is_some() {
        return telling::queue(cx, payment.id).await.map(|()| Step::Continue);
    }
    match (payment.state, payment.has_news) {
        (State::Starting, _) => pages::open(cx, payment).await,
        (State::Open, _) | (State::Closed, true) => pages::check(cx, payment).await,
        (State::Taken, _) => offer_to_order(cx, payment).await,
        (State::Refunding, _) | (_, true) => refunds::follow(cx, payment).await,
        _ => Ok(Step::Rest),
    }
}

/// Asks to pay the order with money that was taken. The batch that decides also records the outcome
/// on the payment, so a refusal needs nothing more here.
async fn offer_to_order(cx: &PaymentsContext, payment: &Payment) -> Result<Step> {
    let reference =
        Reference::parse(payment.reference.as_deref().unwrap_or_default(), "reference")?;
    match orders::record_payment(&cx.goods, payment.sale, payment.order, reference).await {
        Err(error) if error.is_transient() => Err(error),
        _ => Ok(Step::Continue),
    }
}
