//! Receives the provider's events. An event is never trusted about money: it only makes the
//! payment's job read the provider's record.

use std::time::Duration;

use dibs_domain::{id::ShopId, refusal::Code};
use dibs_infra::{
    Result, boxed,
    db::{self, Conn},
    jobs::{self, Next},
    payments::{Change, Event, HeaderMap},
};

use super::{
    context::PaymentsContext,
    jobs::NotePaymentChange,
    payment::State,
    steps,
    store::{accounts, rows},
};

/// The provider posts a shop's events to this path, followed by the shop's id.
pub const WEBHOOK_PATH: &str = "/webhooks/stripe/";
const PAUSES: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(120));

/// Takes an event that was posted for a shop. One with a wrong signature is `forbidden`, and one
/// about anything but this shop's own payments is ignored.
#[boxed]
pub async fn receive(
    cx: &PaymentsContext,
    shop: ShopId,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<()> {
    let mut conn = cx.infra.db.conn().await?;
    let account = accounts::get(&mut conn, shop).await?.ok_or(Code::NotFound)?;
    let provider = steps::provider_of(cx, &account).ok_or(Code::Busy)?;
    let (id, is_completed) = match provider.read_event(headers, body, cx.infra.now())? {
        Some(Event::Page { id, is_completed }) => (id, is_completed),
        Some(Event::Payment(change)) => return queue_changes(&mut conn, shop, vec![change]).await,
        None => return Ok(()),
    };
    let Some(found) = rows::find(&mut conn, shop, ("page_id", &id)).await? else { return Ok(()) };
    drop(conn);
    steps::update(cx, found.id, &|payment| {
        let is_news = payment.state == State::Closed && is_completed;
        if is_news || payment.state.has_live_page() {
            payment.has_news = is_news;
            payment.wake();
        }
    })
    .await
}

pub async fn queue_changes(conn: &mut Conn, shop: ShopId, changes: Vec<Change>) -> Result<()> {
    let heard_at = db::now(conn).await?;
    let job = |change| NotePaymentChange { shop, change, heard_at };
    jobs::enqueue(conn, &Vec::from_iter(changes.into_iter().map(job)), None).await
}

/// Makes a payment's job read its refunds and disputes. Such an event can arrive before Dibs knows
/// that the page was paid. So if no payment matches, this waits for as long as the shop has an
/// older page that may have taken the money.
pub async fn note_change(cx: &PaymentsContext, job: NotePaymentChange) -> Result<Next> {
    let NotePaymentChange { shop, change, heard_at } = job;
    let mut conn = cx.infra.db.conn().await?;
    let may_be_early = rows::has_page_from(&mut conn, shop, heard_at).await?;
    let Some(found) = rows::find(&mut conn, shop, ("reference", &change.reference)).await? else {
        let pause = steps::pause_since(cx, heard_at, PAUSES);
        return Ok(if may_be_early { Next::Again(pause) } else { Next::Done });
    };
    drop(conn);
    steps::update(cx, found.id, &|payment| {
        // Only a failure can change a refund that has succeeded.
        if change.is_dispute || change.is_failed_refund || payment.state != State::Refunded {
            payment.has_news = true;
            payment.wake();
        }
    })
    .await?;
    Ok(Next::Done)
}
