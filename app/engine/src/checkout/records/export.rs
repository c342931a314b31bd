//! Exports the redemptions that a filter shows as a workbook.

use std::time::Instant;

use dibs_domain::{
    id::TemplateId, list_filter::FilterInput, local_time, locale::Locale, shop::Shop,
};
use dibs_infra::{Page, Result, batcher::MAX_BATCH, boxed, files::Download};

use super::{finding::find, record::Record};
use crate::{
    checkout::context::CheckoutContext,
    export::{Export, Line, MAX_ROWS},
    localizer::Localizer,
    shops::BranchManagerAuth,
};

const COLUMNS: [&str; 11] = [
    "when",
    "status",
    "orders-coupon",
    "code",
    "orders-reference",
    "branch",
    "by",
    "orders-subtotal",
    "discount",
    "total",
    "refunded",
];

/// Builds the workbook a page at a time, pausing between pages while claims are waiting.
#[boxed]
pub async fn workbook(
    cx: &CheckoutContext,
    localizer: &dyn Localizer,
    auth: &BranchManagerAuth,
    input: &FilterInput,
    template: Option<TemplateId>,
    language: Locale,
) -> Result<Download> {
    let headings = COLUMNS.map(|name| localizer.heading(language, name)).into();
    let (mut export, mut after) = (Export::start(&cx.infra, headings, MAX_ROWS)?, None);
    loop {
        let (started, page) = (Instant::now(), Page { after, limit: MAX_BATCH as u32 });
        let listed = find(cx, auth, input, template, page).await?;
        let lines =
            listed.items.iter().map(|it| line(localizer, language, auth.shop(), it)).collect();
        export = export.append(lines).await?;
        after = listed.next;
        if after.is_none() {
            return export.finish().await;
        }
        cx.infra.bulk_throttle.pause(started).await;
    }
}

/// Returns a redemption's cells in the order of [`COLUMNS`], with its time in the shop's zone.
fn line(localizer: &dyn Localizer, language: Locale, shop: &Shop, record: &Record) -> Line {
    let (it, price) = (&record.redemption, &record.redemption.price);
    let codes = Vec::from_iter(price.codes.iter().map(|priced| priced.code.spaced()));
    let cells = vec![
        local_time::cell(it.created_at, &shop.time_zone),
        localizer.redemption_status(language, it.state),
        record.coupon_names.join(", "),
        codes.join(", "),
        if it.is_at_till { String::new() } else { it.reference.as_str().to_owned() },
        it.branch.and_then(|id| shop.branch(id)).map(|at| at.name.clone()).unwrap_or_default(),
        record.cashier.clone().unwrap_or_default(),
    ];
    let sums = [price.subtotal(), price.discount(), price.total(), price.refunded()];
    (cells, sums.map(|amount| shop.currency.in_major_units(amount)).into())
}
