//! Creates and edits the drafts of flash sales, which may be published in the same step.

use std::collections::HashMap;

use dibs_domain::{
    id::SaleId,
    refusal::{Code, Reason},
    sale::{Sale, SaleInput, State},
};
use dibs_infra::{Result, boxed, db::Tx, idempotency, public_ids};

use super::{
    commands::{self, commit_and_get, finish},
    naming::{Naming, SpareIds},
    reads, store,
    view::SaleView,
};
use crate::{
    goods::{GoodsContext, products},
    quotas,
    shops::{self, ManagerAuth},
    versions,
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
            true => commands::publish(cx, auth, SaleId(first), None).await,
            false => reads::get(cx, auth, SaleId(first)).await,
        };
    }
    if !publish {
        quotas::SALE_DRAFTS.require(&mut tx, auth.shop().id.0, 1).await?;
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
