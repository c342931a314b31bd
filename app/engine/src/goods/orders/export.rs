//! Exports orders as a workbook. It is built for each request, since orders keep changing.

use std::time::Instant;

use dibs_domain::{
    id::SaleId, list_filter::FilterInput, local_time, locale::Locale, order::Payment,
};
use dibs_infra::{Page, Result, batcher::MAX_BATCH, boxed, files::Download};

use super::{finding::find, reads::OrderDetails};
use crate::{
    export::{Export, MAX_ROWS},
    goods::{GoodsContext, sales},
    localizer::Localizer,
    shops::{BranchManagerAuth, ManagerAuth},
};

const COLUMNS: [&str; 13] = [
    "order",
    "status",
    "sku",
    "product",
    "quantity",
    "total",
    "buyer",
    "ordered",
    "paid",
    "payment",
    "collected",
    "where",
    "by",
];

/// Exports all of one sale's orders, however many they are.
#[boxed]
pub async fn workbook(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    sale: SaleId,
    language: Locale,
) -> Result<Download> {
    sales::get(cx, auth, sale).await?;
    let everything = FilterInput::default();
    build(cx, localizer, auth, (&everything, Some(sale)), language, usize::MAX).await
}

/// Exports the orders that a filter shows.
#[boxed]
pub async fn found_workbook(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &BranchManagerAuth,
    input: &FilterInput,
    sale: Option<SaleId>,
    language: Locale,
) -> Result<Download> {
    build(cx, localizer, auth, (input, sale), language, MAX_ROWS).await
}

/// Builds the workbook a page of orders at a time, pausing between pages while claims are waiting.
async fn build(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &BranchManagerAuth,
    (input, sale): (&FilterInput, Option<SaleId>),
    language: Locale,
    max_rows: usize,
) -> Result<Download> {
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let (mut export, mut after) = (Export::start(&cx.infra, headings, max_rows)?, None);
    loop {
        let (started, page) = (Instant::now(), Page { after, limit: MAX_BATCH as u32 });
        let listed = find(cx, auth, input, sale, page).await?;
        let lines =
            listed.items.iter().map(|it| (line(cx, localizer, language, it), Vec::new())).collect();
        export = export.append(lines).await?;
        after = listed.next;
        if after.is_none() {
            return export.finish().await;
        }
        cx.infra.bulk_throttle.pause(started).await;
    }
}

/// Returns an order's cells in the order of [`COLUMNS`], with times in the shop's zone.
fn line(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    language: Locale,
    details: &OrderDetails,
) -> Vec<String> {
    let (OrderDetails { order, shop, .. }, product) = (details, &details.offer().product);
    let time = |time| local_time::cell(time, &shop.time_zone);
    let branch = order.fulfilment.as_ref().and_then(|it| shop.branch(it.branch?));
    let reference = |paid: &Payment| match paid.is_test {
        true => {
            format!("{} · {}", localizer.heading(language, "test-payment"), paid.reference.as_str())
        }
        false => paid.reference.as_str().to_owned(),
    };
    vec![
        order.code.spaced(),
        localizer.order_status(language, order.status(cx.infra.now())),
        product.sku.clone(),
        product.title(),
        order.quantity.to_string(),
        shop.currency.typed(order.total),
        details.buyer.as_ref().map(|name| localizer.person(language, name)).unwrap_or_default(),
        time(order.created_at),
        order.payment.as_ref().map(|paid| time(paid.time)).unwrap_or_default(),
        order.payment.as_ref().map(reference).unwrap_or_default(),
        order.fulfilment.as_ref().map(|it| time(it.time)).unwrap_or_default(),
        branch.map(|branch| branch.name.clone()).unwrap_or_default(),
        details.fulfilled_by.clone().unwrap_or_default(),
    ]
}
