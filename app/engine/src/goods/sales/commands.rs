//! Publishes and cancels flash sales for a merchant.

use dibs_domain::{
    id::{Campaign, SaleId},
    refusal::{Code, Reason},
    sale::{Sale, State},
};
use dibs_infra::{
    Result, boxed,
    db::{self, Tx},
    idempotency, public_ids,
};

use super::{
    ending, reads,
    sale_stock::SaleStock,
    store::{self, LockedSale},
    view::SaleView,
};
use crate::{
    draw_state,
    goods::{GoodsContext, payments},
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    stock,
};

/// Publishes a draft, setting aside the stock of all its offers or of none. Publishing it again
/// changes nothing.
#[boxed]
pub async fn publish(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (tx, activity_id, sale) = begin(cx, auth, id, key, "publish").await?;
    match sale.as_ref().map(|(_, sale)| sale.state) {
        Some(State::Cancelled) => Err(Code::Conflict.because(Reason::AlreadyEnded).into()),
        _ => match sale.filter(|(_, sale)| sale.state == State::Draft) {
            Some(draft) => finish(cx, auth, tx, activity_id, draft, true).await,
            None => commit_and_get(cx, auth, tx, id).await,
        },
    }
}

/// Cancels a sale and returns its unsold stock to the products. Orders that were already placed
/// remain, and can still be paid.
#[boxed]
pub async fn cancel(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
) -> Result<SaleView> {
    let (mut tx, activity_id, sale) = begin(cx, auth, id, key, "cancel").await?;
    let Some((lock, sale)) =
        sale.filter(|(_, sale)| matches!(sale.state, State::Draft | State::Published))
    else {
        return commit_and_get(cx, auth, tx, id).await;
    };
    if sale.is_draw() && sale.state == State::Published {
        let has_closed = db::now(&mut tx).await? >= sale.closes_at;
        draw_state::cancel(
            &mut tx,
            (sale.shop, Campaign::Sale(id)),
            &ending::claimables(&sale),
            has_closed,
        )
        .await?;
    }
    activity::record(
        &mut tx,
        activity_id,
        auth,
        None,
        Event::SaleCancelled { name: sale.name.clone() },
    )?;
    ending::close(tx, lock, sale, State::Cancelled).await?;
    reads::get(cx, auth, id).await
}

/// Begins the transaction of a command on a sale, and returns it with an id for the activity log
/// and the locked sale. The sale is `None` if the idempotency key shows that the command has
/// already run.
async fn begin(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: SaleId,
    key: Option<&str>,
    verb: &str,
) -> Result<(Tx, u64, Option<(LockedSale, Sale)>)> {
    reads::get(cx, auth, id).await?;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, verb), id.0).await?.is_some() {
        return Ok((tx, activity_id, None));
    }
    let lock = store::lock(&mut tx, id).await?;
    let sale = store::get(&mut tx, id).await?;
    Ok((tx, activity_id, Some((lock, sale))))
}

/// Commits the transaction, and returns the sale as it then is.
pub async fn commit_and_get(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    tx: Tx,
    id: SaleId,
) -> Result<SaleView> {
    tx.commit().await?;
    reads::get(cx, auth, id).await
}

/// Publishes a saved draft if `publish` is set, writes the activity log and commits. A sale whose
/// closing time has passed is refused.
pub async fn finish(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    mut tx: Tx,
    activity_id: u64,
    (lock, sale): (LockedSale, Sale),
    publish: bool,
) -> Result<SaleView> {
    let (id, name) = (sale.id, sale.name.clone());
    if sale.closes_at <= cx.infra.now() {
        return Err(Reason::InThePast.at("closes_at").into());
    }
    if !publish {
        activity::record(&mut tx, activity_id, auth, None, Event::SaleDrafted { name })?;
        return commit_and_get(cx, auth, tx, id).await;
    }
    payments::check_prices(&mut tx, auth.shop(), &sale).await?;
    // Wait here, where the draft's ids can no longer change and no other row is locked yet.
    public_ids::wait_until_known().await;
    activity::record(&mut tx, activity_id, auth, None, Event::SalePublished { name })?;
    for offer in &sale.offers {
        stock::insert(&mut tx, offer.id, 0).await?;
    }
    let mut sale_stock = SaleStock::lock(&mut tx, lock, sale).await?;
    sale_stock.set_aside()?;
    sale_stock.sale.state = State::Published;
    if sale_stock.sale.is_draw() {
        draw_state::start(&mut tx, Campaign::Sale(id), &ending::claimables(&sale_stock.sale))
            .await?;
    }
    ending::commit(tx, &sale_stock).await?;
    reads::get(cx, auth, id).await
}
