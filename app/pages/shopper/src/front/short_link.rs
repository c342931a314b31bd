//! Serves an offer's page at its short link, with no redirect, so that the address stays readable.

use dibs_domain::id::LinkTarget;
use dibs_engine::{shops::storefront, short_links};
use dibs_web::{PathParams, RequestContext};

use crate::{PageResult, codes::steps::Step, drop, product};

pub(crate) async fn show(
    cx: RequestContext,
    PathParams((shop, slug)): PathParams<(String, String)>,
) -> PageResult {
    let shop = storefront::by_slug(&cx.engine().shops, &shop).await?;
    match short_links::find(&cx.engine().short_links, shop.id, &slug).await? {
        LinkTarget::Drop(id) => Box::pin(drop::show(cx, PathParams(id), Step::Start)).await,
        LinkTarget::Series(id) => Box::pin(drop::of_series(cx, PathParams(id))).await,
        LinkTarget::Sale(id) => Box::pin(product::show_sale(cx, PathParams(id))).await,
    }
}
