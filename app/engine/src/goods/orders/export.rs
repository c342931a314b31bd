//! Exports orders as a workbook.

use dibs_domain::{
    id::SaleId, list_filter::FilterInput, local_time, locale::Locale, order::Payment,
};
use dibs_infra::{Page, Result, boxed};
use tempfile::NamedTempFile;

use super::{details::OrderDetails, finding::find};
use crate::{
    goods::GoodsContext,
    localizer::Localizer,
    shops::{BranchManagerAuth, ManagerAuth},
    workbook::{self, FIRST_PAGE, Lines, MAX_ROWS},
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
) -> Result<NamedTempFile> {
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
) -> Result<NamedTempFile> {
    build(cx, localizer, auth, (input, sale), language, MAX_ROWS).await
}

/// Writes the workbook to a temporary file.
async fn build(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &BranchManagerAuth,
    (input, sale): (&FilterInput, Option<SaleId>),
    language: Locale,
    max_rows: usize,
) -> Result<NamedTempFile> {
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let read = |page: Page| async move {
        let listed = find(cx, auth, input, sale, page).await?;
        Ok(Lines::of(&listed, |it| (line(cx, localizer, language, it), Vec::new())))
    };
    workbook::write(&cx.infra, headings, max_rows, FIRST_PAGE, read).await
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
