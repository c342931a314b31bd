//! What a buyer asks for: a payment page, and word of whether it has paid for their order.

use std::time::{Duration, Instant};

use dibs_domain::{
    id::{OrderId, PaymentId},
    locale::Locale,
    order::Status,
    refusal::{Code, Reason},
    sale::Sale,
    shop::Shop,
};
use dibs_infra::{Result, boxed, cache::InOutage, db};
use jiff::{SignedDuration, Timestamp};

use super::{
    context::PaymentsContext,
    payment::{Payment, Request, State},
    prices, steps,
    store::{accounts, rows},
};
use crate::goods::{orders::OrderDetails, shipping};

/// A buyer who has paid is sent back to their order's address, followed by this.
pub const RETURN_PATH: &str = "/paid";
/// The least time before a buyer can cause another call to the provider: a new page after one was
/// refused, or another read of their page. So no buyer can use up their shop's rate limit.
const REST: SignedDuration = SignedDuration::from_secs(10);
const FIRST_LOOK: Duration = Duration::from_millis(100);
const LONGEST_LOOK: Duration = Duration::from_secs(1);

/// How far a press of Pay has come.
pub enum Progress {
    /// The page is waiting for its turn, or for the provider. Ask again.
    Starting,
    /// The page is at this address.
    Open(String),
    /// The buyer has already been through the page.
    Confirming,
}

/// True if an order of this total is paid by card. It is for pages, so it may be a second old.
#[boxed]
pub async fn takes_cards(
    cx: &PaymentsContext,
    shop: &Shop,
    sale: &Sale,
    total: i64,
) -> Result<bool> {
    if !prices::can_charge(shop, sale, total) {
        return Ok(false);
    }
    let load = async {
        let mut conn = cx.infra.db.conn().await?;
        Ok(accounts::get(&mut conn, shop.id).await?.is_some())
    };
    cx.state.is_connected.get_or(InOutage::ServeStale, shop.id, load).await
}

/// Asks the payment's job to make a page for the buyer's own order, unless it has one, and waits up
/// to `patience` for it. `order_url` is the whole address of the order's page.
#[boxed]
pub async fn start(
    cx: &PaymentsContext,
    placed: &OrderDetails,
    (language, order_url): (Locale, String),
    patience: Duration,
) -> Result<Progress> {
    let OrderDetails { order, shop, .. } = placed;
    shop.require_active()?;
    let mut conn = cx.infra.db.conn().await?;
    let now = db::now(&mut conn).await?;
    match order.status(now) {
        Status::Unpaid => {}
        Status::Expired => return Err(Code::HoldExpired.because(Reason::OrderLapsed).into()),
        Status::Cancelled => return Err(Code::Conflict.because(Reason::OrderCancelled).into()),
        Status::Paid | Status::Refunded => {
            return Err(Code::Conflict.because(Reason::OrderPaid).into());
        }
    }
    let earlier = rows::of_order(&mut conn, order.id).await?;
    shipping::require_address(&mut conn, placed.sale(), order).await?;
    drop(conn);
    if earlier.last().is_none_or(|last| may_be_replaced(last, now)) {
        let description = format!("{} × {}", order.quantity, placed.offer().product.title());
        let request = Request { description, currency: shop.currency, language, order_url };
        insert(cx, placed, &request).await?;
    }
    let last = wait(cx, order.id, patience, |it| it.state != State::Starting).await?;
    match last.map(|it| (it.state, it.page_url, it.refusal)) {
        Some((State::Open, Some(url), _)) => Ok(Progress::Open(url)),
        Some((State::Closed, _, Some(_))) => {
            Err(Code::Conflict.because(Reason::PaymentPageRefused).into())
        }
        // A page that was closed meanwhile is made anew, or refused, when the buyer asks again.
        None | Some((State::Starting | State::Closed, ..)) => Ok(Progress::Starting),
        Some(_) => Ok(Progress::Confirming),
    }
}

/// True if an order whose newest payment is this one may have a new page.
fn may_be_replaced(payment: &Payment, now: Timestamp) -> bool {
    match payment.state {
        State::Closed => payment.refusal.is_none() || now >= payment.changed_at + REST,
        _ => payment.refund_cause.is_some(),
    }
}

async fn insert(cx: &PaymentsContext, placed: &OrderDetails, request: &Request) -> Result<()> {
    let OrderDetails { order, shop, .. } = placed;
    let ([id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let account = accounts::hold(&mut tx, shop.id).await?;
    let account = account.filter(|_| prices::can_charge(shop, placed.sale(), order.total));
    let account = account.ok_or(Code::Conflict.because(Reason::NoCardPayments))?;
    if account.credentials(&cx.infra.secret).is_none() {
        return Err(Code::Conflict.because(Reason::PaymentPageRefused).into());
    }
    // Of two taps at once, the second finds the first one's page.
    match rows::insert(&mut tx, PaymentId(id), (&account, order), request).await? {
        true => tx.commit().await,
        false => Ok(()),
    }
}

/// Waits up to `patience` for the order's page to end, and returns `false` if it has not. A buyer
/// who `has_just_returned` from the page has it read back at once.
#[boxed]
pub async fn confirm(
    cx: &PaymentsContext,
    placed: &OrderDetails,
    has_just_returned: bool,
    patience: Duration,
) -> Result<bool> {
    let order = placed.order.id;
    let last = rows::of_order(&mut *cx.infra.db.conn().await?, order).await?.pop();
    if let Some(last) = last.filter(|last| has_just_returned && last.state == State::Open) {
        let rested_since = cx.infra.now() - REST;
        steps::update(cx, last.id, &|payment| {
            let may_wake = payment.wakes == 0 || payment.changed_at < rested_since;
            if payment.state == State::Open && may_wake {
                payment.wake();
            }
        })
        .await?;
    }
    let has_ended = |it: &Payment| !it.state.has_live_page() && it.state != State::Taken;
    Ok(wait(cx, order, patience, has_ended).await?.is_none_or(|last| has_ended(&last)))
}

/// Returns an order's newest payment once it `is_ready`, or as it is after `patience`.
async fn wait(
    cx: &PaymentsContext,
    order: OrderId,
    patience: Duration,
    is_ready: fn(&Payment) -> bool,
) -> Result<Option<Payment>> {
    let (started, mut pause) = (Instant::now(), FIRST_LOOK);
    loop {
        let last = rows::of_order(&mut *cx.infra.db.conn().await?, order).await?.pop();
        if last.as_ref().is_none_or(is_ready) || started.elapsed() >= patience {
            return Ok(last);
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_LOOK.min(pause * 3 / 2);
    }
}

/// Returns an order's payments that took money or whose page was refused, oldest first.
#[boxed]
pub async fn of_order(cx: &PaymentsContext, placed: &OrderDetails) -> Result<Vec<Payment>> {
    let mut payments = rows::of_order(&mut *cx.infra.db.conn().await?, placed.order.id).await?;
    let last = payments.last().map(|last| last.id);
    payments.retain(|it| it.reference.is_some() || (it.refusal.is_some() && Some(it.id) == last));
    Ok(payments)
}
