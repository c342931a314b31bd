//! Reads sales. Merchants read straight from MySQL, and shoppers from caches up to a second old.

use std::sync::Arc;

use dibs_domain::{
    copy_name,
    id::{OfferId, ProductId, SaleId, ShopId},
    list_filter::StatusFilterInput,
    refusal::Code,
    sale::Sale,
};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage, db::Conn, unless_damaged};

use super::{cache, store, view::SaleView};
use crate::{
    goods::GoodsContext,
    shops::{self, ManagerAuth},
    stock,
};

/// Returns one of the shop's sales, in any state.
#[boxed]
pub async fn get(cx: &GoodsContext, auth: &ManagerAuth, id: SaleId) -> Result<SaleView> {
    read_view(&mut *cx.infra.db.conn().await?, auth, id).await
}

/// Returns what another sale like this one starts from: the same, in a week that is still to come
/// and under a name of its own. It saves nothing.
#[boxed]
pub async fn another_like(cx: &GoodsContext, auth: &ManagerAuth, id: SaleId) -> Result<Sale> {
    let mut conn = cx.infra.db.conn().await?;
    let mut sale = read_view(&mut conn, auth, id).await?.sale;
    let taken = store::names_of_copies(&mut conn, sale.shop, &sale.name).await?;
    sale.name = copy_name::next(&sale.name, &taken);
    sale.move_to_a_later_week(auth.shop(), cx.infra.now());
    Ok(sale)
}

/// Lists the shop's sales that a filter shows, newest first.
#[boxed]
pub async fn list(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    filter: &StatusFilterInput,
    page: Page,
) -> Result<Paged<SaleView>> {
    let filter = filter.check(auth.shop())?;
    let (mut conn, mut items) = (cx.infra.db.conn().await?, Vec::new());
    let listed = store::of_shop(&mut conn, auth.shop().id, filter, page).await?;
    for id in listed.items {
        items.push(read_view(&mut conn, auth, id).await?);
    }
    Ok(Paged { items, next: listed.next })
}

/// Reads a sale and its sold counts from MySQL. Another shop's sale is `not_found`.
async fn read_view(conn: &mut Conn, auth: &ManagerAuth, id: SaleId) -> Result<SaleView> {
    let sale = Some(store::get(conn, id).await?)
        .filter(|sale| sale.shop == auth.shop().id)
        .ok_or(Code::NotFound)?;
    let stocks =
        stock::many(conn, sale.offers.iter().map(|offer| offer.id.into()).collect()).await?;
    let sold = sale
        .offers
        .iter()
        .map(|offer| stocks.get(&offer.id.into()).map_or(0, |stock| stock.issued))
        .collect();
    Ok(SaleView { sale, shop: auth.shared_shop(), sold })
}

/// Returns a published sale as shoppers see it, from the caches.
#[boxed]
pub async fn public(cx: &GoodsContext, id: SaleId) -> Result<SaleView> {
    cx.infra.require_public_id(id.0).await?;
    let sale = cache::published(cx, id, InOutage::ServeStale).await?.sale.clone();
    let ids = Vec::from_iter(sale.offers.iter().map(|offer| offer.id.into()));
    let sold =
        stock::recent_many(&cx.stock, &ids).await?.iter().map(|stock| stock.issued).collect();
    Ok(SaleView { shop: shops::for_display(&cx.shops, sale.shop).await?, sale, sold })
}

/// Returns the published sale that an offer belongs to, as shoppers see it.
#[boxed]
pub async fn of_offer(cx: &GoodsContext, id: OfferId) -> Result<SaleView> {
    cx.infra.require_public_id(id.0).await?;
    public(cx, cache::published_offer(cx, id, InOutage::ServeStale).await?.sale().id).await
}

/// Returns the offer that a link to a product leads to: the running one, or else the next, or else
/// the latest. A product is public only through its offers.
#[boxed]
pub async fn nearest_offer(cx: &GoodsContext, product: ProductId) -> Result<OfferId> {
    cx.infra.require_public_id(product.0).await?;
    store::nearest_offer(&mut *cx.infra.db.conn().await?, product, cx.infra.now()).await
}

/// Lists the running and upcoming sales of one shop or of all, in the order that they open. Only
/// the first page is cached.
#[boxed]
pub async fn listed(
    cx: &GoodsContext,
    shop: Option<ShopId>,
    page: Page,
) -> Result<Paged<Arc<SaleView>>> {
    let load = async {
        let (listed, mut items) = (
            store::listed(&mut *cx.infra.db.conn().await?, shop, cx.infra.now(), page).await,
            Vec::new(),
        );
        let listed = listed?;
        for id in listed.items {
            match public(cx, id).await {
                // The shop's suspension has ended, but this node's cache still shows it.
                Err(error) if error.code() == Some(Code::Forbidden) => {}
                view => items.extend(unless_damaged(id.0, view)?.map(Arc::new)),
            }
        }
        Ok(Paged { items, next: listed.next })
    };
    if page.after.is_none() {
        cx.state.sale_lists.get_or(InOutage::ServeStale, (shop, page.limit), load).await
    } else {
        load.await
    }
}
