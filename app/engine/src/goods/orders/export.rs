//! Exports a sale's orders as a workbook. It is built for each request, since orders keep changing.

use std::time::Instant;

use dibs_domain::{id::SaleId, local_time, locale::Locale};
use dibs_infra::{
    Error, Page, Result,
    batcher::MAX_BATCH,
    boxed,
    files::{self, Download},
};
use dibs_lists::Workbook;
use tokio::task::spawn_blocking;

use super::{
    reads::{self, OrderDetails},
    store::OrderFilter,
};
use crate::{
    goods::{GoodsContext, sales},
    localizer::Localizer,
    shops::ManagerAuth,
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

/// Builds the workbook a page of orders at a time, pausing between pages while claims are waiting.
#[boxed]
pub async fn workbook(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    sale: SaleId,
    language: Locale,
) -> Result<Download> {
    sales::get(cx, auth, sale).await?;
    let _permit = files::export_permit()?;
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let (mut book, mut after) = (Workbook::new(headings).map_err(Error::failed)?, None);
    loop {
        let (started, page) = (Instant::now(), Page { after, limit: MAX_BATCH as u32 });
        let listed = reads::list(cx, OrderFilter::Sale(sale), page).await?;
        let lines: Vec<_> =
            listed.items.iter().map(|details| line(cx, localizer, language, details)).collect();
        let write = move || lines.iter().try_for_each(|line| book.push(line)).map(|()| book);
        book = spawn_blocking(write).await.map_err(Error::failed)?.map_err(Error::failed)?;
        after = listed.next;
        if after.is_none() {
            break;
        }
        cx.infra.bulk_throttle.pause(started).await;
    }
    let file = tempfile::NamedTempFile::new()?;
    let save = move || book.save(file.path()).map(|()| file);
    files::from_disk(
        spawn_blocking(save).await.map_err(Error::failed)?.map_err(Error::failed)?.into_file(),
    )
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
    vec![
        order.code.spaced(),
        localizer.order_status(language, order.status(cx.infra.now())),
        product.sku.clone(),
        product.name.clone(),
        order.quantity.to_string(),
        shop.currency.typed(order.total),
        details.buyer.clone().unwrap_or_default(),
        time(order.created_at),
        order.payment.as_ref().map(|paid| time(paid.time)).unwrap_or_default(),
        order.payment.as_ref().map(|paid| paid.reference.as_str().to_owned()).unwrap_or_default(),
        order.fulfilment.as_ref().map(|it| time(it.time)).unwrap_or_default(),
        branch.map(|branch| branch.name.clone()).unwrap_or_default(),
        details.fulfilled_by.clone().unwrap_or_default(),
    ]
}
