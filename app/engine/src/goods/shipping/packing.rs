//! Lists the paid orders that wait to be shipped. They come from the primary, so that a parcel that
//! was just marked is never packed again.

use dibs_domain::{id::SaleId, product::Product};
use dibs_infra::{Page, Paged, Result, boxed, cache::InOutage};

use super::store;
use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails},
        sales,
    },
    shops::ManagerAuth,
};

/// What must be taken off the shelf for one offer.
pub struct Pick {
    pub sale: SaleId,
    pub sale_name: String,
    pub product: Product,
    pub parcels: u32,
    pub units: u64,
}

/// Lists the orders to pack, of one sale or of all, oldest first.
#[boxed]
pub async fn to_pack(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    sale: Option<SaleId>,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    if let Some(sale) = sale {
        sales::get(cx, auth, sale).await?;
    }
    let mut conn = cx.infra.db.conn().await?;
    let Paged { items: ids, next } = store::waiting(&mut conn, auth.shop().id, sale, page).await?;
    let mut items = orders::by_ids(&mut conn, &ids).await?;
    drop(conn);
    items.sort_by_key(|order| order.id);
    orders::with_details(cx, Paged { items, next }).await
}

/// Sums the shop's orders to pack, for each offer.
#[boxed]
pub async fn picks(cx: &GoodsContext, auth: &ManagerAuth) -> Result<Vec<Pick>> {
    let sums = store::waiting_by_offer(&mut *cx.infra.db.conn().await?, auth.shop().id).await?;
    let mut all = Vec::new();
    for (id, parcels, units) in sums {
        let published = sales::published_offer(cx, id, InOutage::Fail).await?;
        let (sale, product) = (published.sale(), published.offer().product.clone());
        all.push(Pick { sale: sale.id, sale_name: sale.name.clone(), product, parcels, units });
    }
    Ok(all)
}
