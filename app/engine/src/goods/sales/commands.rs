//! Drafts, publishes and cancels flash sales for a merchant.

use std::collections::HashMap;

use dibs_domain::{
    id::{Campaign, SaleId},
    refusal::{Code, Reason},
    sale::{Sale, SaleInput, State},
};
use dibs_infra::{
    Result, boxed,
    db::{self, Tx},
    idempotency, public_ids,
};

use super::{
    ending,
    naming::{Naming, SpareIds},
    reads,
    sale_stock::SaleStock,
    store::{self, LockedSale},
    view::SaleView,
};
use crate::{
    draw_state,
    goods::{GoodsContext, products},
    shops::{
        self, ManagerAuth,
        activity::{self, Event},
    },
    stock, versions,
};

/// Creates a draft sale. With `publish` it also publishes it, and saves nothing if that fails. A
/// repeat of the idempotency `key` returns the sale that the first request created.
#[boxed]
pub async fn create(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    input: &SaleInput,
    publish: bool,
    key: Option<&str>,
) -> Result<SaleView> {
    create_named(cx, auth, input, Naming::Sku, publish, key).await
}

/// Creates a sale as [`create`] does, and reads its products as `naming` says.
#[boxed]
pub async fn create_named(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    input: &SaleInput,
    naming: Naming,
    publish: bool,
    key: Option<&str>,
) -> Result<SaleView> {
    let spare_ids = SpareIds::take(cx, naming, input.offers()?.len()).await?;
    let ([id, activity_id], offers) =
        (cx.infra.ids.array().await?, cx.infra.ids.take(input.offers()?.len()).await?);
    public_ids::record_ahead(&cx.infra.db, &[&[id], &offers[..]].concat()).await?;
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, auth.shop().id.0, key, input, id).await? {
        drop(tx);
        // The first request may only have saved the draft.
        return match publish {
            true => self::publish(cx, auth, SaleId(first), None).await,
            false => reads::get(cx, auth, SaleId(first)).await,
        };
    }
    let input = spare_ids.resolve(&mut tx, auth, input.clone()).await?;
    let sale = draft(&mut tx, auth, (SaleId(id), &offers), &input).await?;
    shops::guards::check(&cx.shops, &mut tx, sale.shop, None, sale.guards).await?;
    let lock = store::insert_draft(&mut tx, &sale).await?;
    finish(cx, auth, tx, activity_id, (lock, sale), publish).await
}

/// Replaces a draft, and may publish it in the same step. Its offers get new ids. `rewrite` gets the
/// sale's current fields and returns the new ones. It is called twice: first without the lock, to
/// count the offers, then under it. `version` is the one that the caller's edit was based on.
#[boxed]
pub async fn edit(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    id: SaleId,
    version: Option<&str>,
    rewrite: &(dyn Fn(SaleInput) -> Result<SaleInput> + Sync),
    naming: Naming,
    publish: bool,
) -> Result<SaleView> {
    let count = rewrite(reads::get(cx, auth, id).await?.sale.input())?.offers()?.len();
    let spare_ids = SpareIds::take(cx, naming, count).await?;
    let ([activity_id], offers) = (cx.infra.ids.array().await?, cx.infra.ids.take(count).await?);
    public_ids::record_ahead(&cx.infra.db, &offers).await?;
    let mut tx = cx.infra.db.begin().await?;
    let lock = store::lock(&mut tx, id).await?;
    let before = store::get(&mut tx, id).await?.input();
    let saved = before.guards();
    let (current, input) = (versions::of(&before), rewrite(before)?);
    if input.offers.len() > count {
        return Err(Code::Busy.into());
    }
    let input = spare_ids.resolve(&mut tx, auth, input).await?;
    let edited = draft(&mut tx, auth, (id, &offers), &input).await;
    let is_same = edited.as_ref().is_ok_and(|sale| versions::of(&sale.input()) == current);
    match lock.state {
        State::Draft => {}
        // This is the second click of a double click on Publish.
        State::Published if publish && is_same => return commit_and_get(cx, auth, tx, id).await,
        _ => return Err(Code::Conflict.because(Reason::FixedOncePublished).into()),
    }
    let sale = edited?;
    versions::check(version, &current, !is_same)?;
    shops::guards::check(&cx.shops, &mut tx, sale.shop, Some(saved), sale.guards).await?;
    store::replace_draft(&mut tx, &lock, &sale).await?;
    finish(cx, auth, tx, activity_id, (lock, sale), publish).await
}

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
        draw_state::cancel(&mut tx, Campaign::Sale(id), &ending::claimables(&sale), has_closed)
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
async fn commit_and_get(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    tx: Tx,
    id: SaleId,
) -> Result<SaleView> {
    tx.commit().await?;
    reads::get(cx, auth, id).await
}

/// Validates the input against the shop's products and builds a draft, without saving it. `ids`
/// holds the sale's id and one for each offer.
async fn draft(
    tx: &mut Tx,
    auth: &ManagerAuth,
    ids: (SaleId, &[u64]),
    input: &SaleInput,
) -> Result<Sale> {
    let skus: Vec<&str> = input.offers.iter().map(|offer| offer.sku.trim()).collect();
    let found = products::by_skus(tx, auth.shop().id, &skus).await?;
    let mut by_sku: HashMap<String, _> =
        found.into_iter().map(|(product, _)| (product.sku.clone(), product)).collect();
    let missing: Vec<&str> = skus.into_iter().filter(|sku| !by_sku.contains_key(*sku)).collect();
    if !missing.is_empty() {
        let similar = products::by_skus_in_any_case(tx, auth.shop().id, &missing).await?;
        for sku in missing {
            // Two SKUs may differ only in case, and then neither is guessed.
            let mut meant = similar.iter().filter(|it| it.sku.to_lowercase() == sku.to_lowercase());
            if let (Some(product), None) = (meant.next(), meant.next()) {
                by_sku.insert(sku.to_owned(), product.clone());
            }
        }
    }
    Ok(Sale::new(ids, auth.shop(), input, |sku| by_sku.get(sku).cloned())?)
}

/// Publishes a saved draft if `publish` is set, writes the activity log and commits. A sale whose
/// closing time has passed is refused.
async fn finish(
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
    // Nothing but the draft is locked yet, and its ids can no longer change.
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
