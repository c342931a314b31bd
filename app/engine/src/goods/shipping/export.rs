//! Exports the packing list as a workbook, which can be filled in and uploaded again.

use std::time::Instant;

use dibs_domain::{id::SaleId, locale::Locale};
use dibs_infra::{Page, Result, batcher::MAX_BATCH, boxed, files::Download};

use super::packing::to_pack;
use crate::{
    export::{Export, MAX_ROWS},
    goods::{GoodsContext, orders::OrderDetails},
    localizer::Localizer,
    shops::ManagerAuth,
};

const COLUMNS: [&str; 16] = [
    "order",
    "sku",
    "product",
    "packing-size",
    "quantity",
    "packing-name",
    "packing-line1",
    "packing-line2",
    "packing-city",
    "packing-region",
    "packing-postal",
    "packing-country",
    "packing-phone",
    "packing-note",
    "packing-carrier",
    "packing-tracking",
];

/// Exports the orders to pack, of one sale or of all. The last two columns are left empty.
#[boxed]
pub async fn packing_workbook(
    cx: &GoodsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    sale: Option<SaleId>,
    language: Locale,
) -> Result<Download> {
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let (mut export, mut after) = (Export::start(&cx.infra, headings, MAX_ROWS)?, None);
    loop {
        let (started, page) = (Instant::now(), Page { after, limit: MAX_BATCH as u32 });
        let listed = to_pack(cx, auth, sale, page).await?;
        let lines =
            listed.items.iter().map(|it| (line(localizer, language, it), Vec::new())).collect();
        export = export.append(lines).await?;
        after = listed.next;
        if after.is_none() {
            return export.finish().await;
        }
        cx.infra.bulk_throttle.pause(started).await;
    }
}

/// Returns an order's cells in the order of [`COLUMNS`], up to its note.
fn line(localizer: &dyn Localizer, language: Locale, placed: &OrderDetails) -> Vec<String> {
    let (OrderDetails { order, parcel, .. }, product) = (placed, &placed.offer().product);
    let goods = [
        order.code.spaced(),
        product.sku.clone(),
        product.name.clone(),
        product.size.as_ref().map(|size| size.label.clone()).unwrap_or_default(),
        order.quantity.to_string(),
    ];
    let address = parcel.address.clone().map(|it| {
        let mut lines = it.lines.into_iter();
        [
            it.name,
            lines.next().unwrap_or_default(),
            Vec::from_iter(lines).join(", "),
            it.city,
            it.region.unwrap_or_default(),
            it.postal_code.unwrap_or_default(),
            it.country,
            it.phone.unwrap_or_default(),
        ]
    });
    let flags = [
        parcel.address.is_none().then_some("packing-no-address"),
        parcel.is_address_shared.then_some("packing-shared"),
        parcel.is_disputed.then_some("packing-disputed"),
        order.has_test_payment().then_some("test-payment"),
    ];
    let flags = flags.into_iter().flatten().map(|name| localizer.heading(language, name));
    let note = Vec::from_iter(flags).join(" · ");
    goods.into_iter().chain(address.unwrap_or_default()).chain([note]).collect()
}
