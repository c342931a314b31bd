//! Finds and lists orders. They are never cached.

use dibs_domain::{
    code::CouponCode,
    id::{AccountId, OrderId, SaleId},
    order::Order,
    refusal::{At, Code},
    sale::{Offer, Sale},
};
use dibs_infra::{Page, Paged, Result, boxed, unless_damaged};

use super::{
    allowances,
    details::{OrderDetails, add_parcels, with_details},
    store::{self, OrderFilter},
};
use crate::{
    goods::{GoodsContext, sales},
    identity::links,
    shops::{ManagerAuth, StaffAuth},
};

/// Returns one of the buyer's own orders, or of a guest who has joined them. Anyone else's is
/// `not_found`.
#[boxed]
pub async fn own(cx: &GoodsContext, buyer: AccountId, id: OrderId) -> Result<OrderDetails> {
    let mut conn = cx.infra.db.conn().await?;
    let order = store::by_ids(&mut conn, &[id]).await?.pop().ok_or(Code::NotFound)?;
    if order.buyer != buyer && !links::with_guests(&mut conn, buyer).await?.contains(&order.buyer) {
        return Err(Code::NotFound.into());
    }
    drop(conn);
    OrderDetails::of(cx, order).await
}

/// Lists a buyer's orders in all shops, newest first. They come from the primary, so that a new
/// order shows at once.
#[boxed]
pub async fn of_buyer(
    cx: &GoodsContext,
    buyer: AccountId,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    let found =
        store::list(&mut *cx.infra.db.conn().await?, OrderFilter::Buyer(buyer), page).await?;
    let mut items = Vec::new();
    for order in found.items {
        items.extend(unless_damaged(order.id.0, OrderDetails::from_caches(cx, order).await)?);
    }
    add_parcels(cx, &mut items).await?;
    Ok(Paged { items, next: found.next })
}

/// Returns up to `limit` of a buyer's unpaid and paid orders in one sale, newest first.
#[boxed]
pub async fn mine(
    cx: &GoodsContext,
    buyer: AccountId,
    sale: SaleId,
    limit: u32,
) -> Result<Vec<Order>> {
    let page = Page { after: None, limit };
    Ok(store::list(&mut *cx.infra.db.conn().await?, OrderFilter::BuyerIn(buyer, sale), page)
        .await?
        .items)
}

/// Returns how many more units of an offer a buyer may have. It counts with the statement that
/// decides an order, so that a page cannot disagree with a claim.
#[boxed]
pub async fn allowance(
    cx: &GoodsContext,
    buyer: AccountId,
    sale: &Sale,
    offer: &Offer,
) -> Result<u32> {
    let mut conn = cx.infra.db.conn().await?;
    let found = allowances::availability(&mut conn, (sale, offer), &[buyer], &[]).await?;
    Ok(found.allowance(buyer))
}

/// Returns one of the shop's orders. Another shop's is `not_found`.
#[boxed]
pub async fn get(cx: &GoodsContext, auth: &StaffAuth, id: OrderId) -> Result<OrderDetails> {
    let found = store::by_ids(&mut *cx.infra.db.conn().await?, &[id]).await?;
    let details = with_details(cx, Paged { items: found, next: None }).await?.items.pop();
    Ok(details.filter(|details| details.shop.id == auth.shop().id).ok_or(Code::NotFound)?)
}

/// Returns an order as [`get`] does, but to staff who are limited to branches only if it was handed
/// over at one of those.
#[boxed]
pub async fn at_own_branches(
    cx: &GoodsContext,
    auth: &StaffAuth,
    id: OrderId,
) -> Result<OrderDetails> {
    let details = get(cx, auth, id).await?;
    let branch = details.order.fulfilment.as_ref().and_then(|it| it.branch);
    if auth.works_at(branch) { Ok(details) } else { Err(Code::NotFound.into()) }
}

/// Finds the shop's order by its number, its QR code or its checkout token, which all hold the same
/// code. The page has one order or none.
#[boxed]
pub async fn by_code(
    cx: &GoodsContext,
    auth: &StaffAuth,
    typed: &str,
) -> Result<Paged<OrderDetails>> {
    let code = CouponCode::offered(typed).at("token")?;
    let found = store::find_by_code(&mut *cx.infra.db.conn().await?, auth.shop().id, &code).await?;
    with_details(cx, Paged { items: Vec::from_iter(found), next: None }).await
}

/// Lists one buyer's orders in this shop, newest first.
pub async fn of_customer(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    buyer: AccountId,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    list(cx, OrderFilter::Customer(buyer, auth.shop().id), page).await
}

#[boxed]
pub async fn of_sale(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    sale: SaleId,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    sales::get(cx, auth, sale).await?;
    let _place = cx.infra.shares.for_report(auth.shop().id.0).await?;
    list(cx, OrderFilter::Sale(sale), page).await
}

/// Lists orders for a shop's staff, newest first. They may come from the replica.
pub async fn list(
    cx: &GoodsContext,
    filter: OrderFilter,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    let read = |mut conn: Box<_>| async move { store::list(&mut conn, filter, page).await };
    with_details(cx, cx.infra.read_from_replica(read).await?).await
}
