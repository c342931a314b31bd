//! Buying from an offer, and what becomes of the order.

mod changes;
pub mod export;
mod placing;
mod reads;

use dibs_domain::{
    id::{AccountId, OfferId, OrderId, SaleId},
    order::Order,
    reference::Reference,
    refusal::{At, Code, Reason},
    sale::Sale,
    spec::MAX_PER_PERSON,
    staff::Power,
    text,
};
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde_json::json;

use self::changes::{Change, Verb};
pub(crate) use self::placing::ClaimableOffer;
pub use self::reads::{Placed, by_code, get, mine, of_buyer, of_customer, of_sale, of_shop, own};
use super::{
    claims::{self, Win},
    webhooks::{self, Topic},
};
use crate::{
    Engine, Error, Result, StaffAuth,
    mechanisms::{
        batcher::{Batcher, MAX_BATCH},
        db::Conn,
    },
    owners::orders,
    shapes,
};

pub(crate) type Memory = Batcher<SaleId, Change, Order>;

pub async fn challenge(
    engine: &Engine,
    account: AccountId,
    offer: OfferId,
) -> Result<claims::Challenge> {
    claims::challenge_for::<ClaimableOffer>(engine, account, offer.into()).await
}

pub async fn ticket(
    engine: &Engine,
    account: AccountId,
    offer: OfferId,
    solution: &claims::Solution,
) -> Result<String> {
    claims::ticket_for::<ClaimableOffer>(engine, account, offer.into(), solution)
        .await
        .map_err(about_goods)
}

/// A ticket places at most one order. Asking again gives that order, whatever the quantity.
pub async fn place(
    engine: &Engine,
    account: AccountId,
    offer: OfferId,
    ticket: &str,
    quantity: i64,
) -> Result<Win<Order>> {
    let quantity = text::within(quantity, 1..=MAX_PER_PERSON).at("quantity")?;
    let win = claims::submit::<ClaimableOffer>(
        engine,
        &engine.claims.offers,
        (account, offer.into()),
        ticket,
        quantity,
    );
    win.await.map_err(about_goods)
}

/// The codes' own words are about drops.
pub(crate) fn about_goods(error: Error) -> Error {
    let (code, reason) = match error.code() {
        Some(code @ Code::NotOpen) => (code, Reason::SaleNotOpen),
        Some(code @ Code::Closed) => (code, Reason::SaleClosed),
        Some(code @ Code::SoldOut) => (code, Reason::TooFewLeft),
        Some(code @ Code::LimitReached) => (code, Reason::OverOwnLimit),
        _ => return error,
    };
    code.because(reason).into()
}

/// A late payment takes the units again, if they and the buyer's allowance are free.
pub async fn pay(
    engine: &Engine,
    auth: &StaffAuth,
    id: OrderId,
    payment: &str,
    key: Option<&str>,
) -> Result<Placed> {
    let verb = Verb::Pay(Reference::parse(payment, "payment_ref")?);
    change(engine, get(engine, auth, id).await?, Some(auth), verb, key).await
}

/// Notes that the goods of a paid order were handed over.
pub async fn collect(engine: &Engine, auth: &StaffAuth, id: OrderId) -> Result<Placed> {
    change(engine, get(engine, auth, id).await?, Some(auth), Verb::Collect, None).await
}

pub async fn cancel(
    engine: &Engine,
    auth: &StaffAuth,
    id: OrderId,
    key: Option<&str>,
) -> Result<Placed> {
    auth.require(Power::Checkout)?;
    change(engine, get(engine, auth, id).await?, Some(auth), Verb::Cancel, key).await
}

pub async fn cancel_own(engine: &Engine, buyer: AccountId, id: OrderId) -> Result<Placed> {
    change(engine, own(engine, buyer, id).await?, None, Verb::Cancel, None).await
}

/// Dibs moves no money. It records the refund, and takes the units back.
pub async fn refund(
    engine: &Engine,
    auth: &StaffAuth,
    id: OrderId,
    key: Option<&str>,
) -> Result<Placed> {
    auth.require(Power::Checkout)?;
    change(engine, get(engine, auth, id).await?, Some(auth), Verb::Refund, key).await
}

/// Gives back the units and the allowances of the orders that were not paid in time.
pub(crate) async fn expire_due(engine: &Engine) -> Result<()> {
    loop {
        let lapsed = orders::lapsed(&mut *engine.db.conn().await?).await?;
        let is_last = lapsed.len() < MAX_BATCH;
        let lapse = |(sale, order)| {
            submit(engine, sale, Change { order, verb: Verb::Lapse, by: None, key: None })
        };
        try_join_all(lapsed.into_iter().map(lapse)).await?;
        if is_last {
            return Ok(());
        }
    }
}

async fn change(
    engine: &Engine,
    placed: Placed,
    by: Option<&StaffAuth>,
    verb: Verb,
    key: Option<&str>,
) -> Result<Placed> {
    let change =
        Change { order: placed.order.id, verb, by: by.cloned(), key: key.map(str::to_owned) };
    Ok(Placed { order: submit(engine, placed.order.sale, change).await?, ..placed })
}

async fn submit(engine: &Engine, sale: SaleId, change: Change) -> Result<Order> {
    engine.orders.submit(engine.for_batches(), sale, change, changes::run).await
}

async fn announce(
    tx: &mut Conn,
    sale: &Sale,
    topic: Topic,
    orders: &[&Order],
    now: Timestamp,
) -> Result<()> {
    webhooks::announce::items(tx, sale.shop, topic, orders, |order| {
        json!(shapes::Order::of(order, sale, now))
    })
    .await
}
