//! A sale's orders as a workbook, built afresh for each request since they go on changing.

use std::time::Instant;

use dibs_domain::{id::SaleId, locale::Locale};
use dibs_lists::Workbook;
use tokio::task::spawn_blocking;

use super::{Placed, reads};
use crate::{
    Engine, Error, Localizer, ManagerAuth, Page, Result,
    flows::{claims, sales},
    mechanisms::{
        batcher::MAX_BATCH,
        files::{self, Download},
    },
    owners::orders::Whose,
};

const COLUMNS: [&str; 10] = [
    "order", "status", "sku", "product", "quantity", "total", "buyer", "ordered", "paid", "payment",
];

pub async fn workbook(
    engine: &Engine,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    sale: SaleId,
    language: Locale,
) -> Result<Download> {
    sales::get(engine, auth, sale).await?;
    let _place = files::export_place()?;
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let (mut book, mut after) = (Workbook::new(headings).map_err(Error::failed)?, None);
    loop {
        let (step, page) = (Instant::now(), Page { after, limit: MAX_BATCH as u32 });
        let listed = reads::list(engine, Whose::Sale(sale), page).await?;
        let lines: Vec<_> =
            listed.items.iter().map(|placed| line(engine, localizer, language, placed)).collect();
        let write = move || lines.iter().try_for_each(|line| book.push(line)).map(|()| book);
        book = spawn_blocking(write).await.map_err(Error::failed)?.map_err(Error::failed)?;
        after = listed.next;
        if after.is_none() {
            break;
        }
        claims::give_way(engine, step).await;
    }
    let file = tempfile::NamedTempFile::new()?;
    let save = move || book.save(file.path()).map(|()| file);
    files::from_disk(
        spawn_blocking(save).await.map_err(Error::failed)?.map_err(Error::failed)?.into_file(),
    )
}

fn line(
    engine: &Engine,
    localizer: &dyn Localizer,
    language: Locale,
    placed: &Placed,
) -> Vec<String> {
    let (Placed { order, shop, .. }, product) = (placed, &placed.offer().product);
    let time = |time| shop.time_zone.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string();
    vec![
        order.code.spaced(),
        localizer.order_status(language, order.status(engine.now())),
        product.sku.clone(),
        product.name.clone(),
        order.quantity.to_string(),
        shop.currency.typed(order.total),
        placed.buyer.clone().unwrap_or_default(),
        time(order.created_at),
        order.payment.as_ref().map(|paid| time(paid.time)).unwrap_or_default(),
        order.payment.as_ref().map(|paid| paid.reference.as_str().to_owned()).unwrap_or_default(),
    ]
}
