//! What merchants see of sales, straight from MySQL, and what shoppers see, up to a second old.

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    claim::Stock,
    guards::Guards,
    id::{OfferId, ProductId, SaleId, ShopId},
    refusal::Code,
    sale::{Offer, Sale, State},
    shop::Shop,
    template::Phase,
};
use jiff::Timestamp;

use crate::{
    Engine, ManagerAuth, Page, Paged, Result,
    mechanisms::{
        db::Conn,
        memo::{Memo, showing},
    },
    owners::{public_ids, sales, shops, stock},
};

/// The timeline's first pages, by their shop and their length.
pub(crate) type Memory = Memo<(Option<ShopId>, u32), Paged<Arc<SaleView>>>;

pub(crate) fn memory() -> Memory {
    Memo::with_spares(Duration::from_secs(1))
}

#[derive(Clone, Debug)]
pub struct SaleView {
    pub sale: Sale,
    pub shop: Arc<Shop>,
    /// For each offer, the units that orders have.
    sold: Vec<u32>,
}

impl SaleView {
    /// Each with what was set aside for it, and how much of that is gone.
    pub fn offers(&self) -> impl Iterator<Item = (&Offer, Stock)> {
        self.sale
            .offers
            .iter()
            .zip(&self.sold)
            .map(|(offer, sold)| (offer, Stock { total: offer.stock, issued: *sold }))
    }

    /// What can still be bought of an offer: nothing, once its stock has gone back.
    pub fn remaining(&self, stock: Stock) -> u32 {
        if matches!(self.sale.state, State::Draft | State::Published) {
            stock.remaining()
        } else {
            0
        }
    }
}

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: SaleId) -> Result<SaleView> {
    fresh(&mut *engine.db.conn().await?, auth, id).await
}

pub async fn list(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<SaleView>> {
    let (mut conn, mut items) = (engine.db.conn().await?, Vec::new());
    let listed = sales::of_shop(&mut conn, auth.shop().id, page).await?;
    for id in listed.items {
        items.push(fresh(&mut conn, auth, id).await?);
    }
    Ok(Paged { items, next: listed.next })
}

async fn fresh(conn: &mut Conn, auth: &ManagerAuth, id: SaleId) -> Result<SaleView> {
    let sale = Some(sales::get(conn, id).await?)
        .filter(|sale| sale.shop == auth.shop().id)
        .ok_or(Code::NotFound)?;
    let stocks =
        stock::many(conn, sale.offers.iter().map(|offer| offer.id.into()).collect()).await?;
    let sold = sale
        .offers
        .iter()
        .map(|offer| stocks.get(&offer.id.into()).map_or(0, |stock| stock.issued))
        .collect();
    Ok(SaleView { sale, shop: auth.shop.clone(), sold })
}

pub async fn public(engine: &Engine, id: SaleId) -> Result<SaleView> {
    public_ids::require(engine, id.0).await?;
    showing(async {
        let sale = sales::published(engine, id).await?.sale.clone();
        let ids = Vec::from_iter(sale.offers.iter().map(|offer| offer.id.into()));
        let sold =
            stock::recent_many(engine, &ids).await?.iter().map(|stock| stock.issued).collect();
        Ok(SaleView { shop: shops::active(engine, sale.shop).await?, sale, sold })
    })
    .await
}

pub async fn of_offer(engine: &Engine, id: OfferId) -> Result<SaleView> {
    public_ids::require(engine, id.0).await?;
    public(engine, showing(sales::of_offer(engine, id)).await?.0.sale.id).await
}

/// One offer alone, for a page that keeps asking.
pub struct Glance {
    pub phase: Phase,
    pub opens_at: Timestamp,
    pub stock: Stock,
    pub guards: Guards,
    pub is_draw: bool,
}

pub async fn glance(engine: &Engine, id: OfferId) -> Result<Glance> {
    public_ids::require(engine, id.0).await?;
    let (found, place) = showing(sales::of_offer(engine, id)).await?;
    let (sale, issued) = (&found.sale, showing(stock::recent(engine, id)).await?.issued);
    Ok(Glance {
        phase: sale.phase(engine.now()),
        opens_at: sale.opens_at,
        stock: Stock { total: sale.offers[place].stock, issued },
        guards: sale.guards,
        is_draw: sale.is_draw(),
    })
}

/// A product is public only through its offers.
pub async fn nearest_offer(engine: &Engine, product: ProductId) -> Result<OfferId> {
    public_ids::require(engine, product.0).await?;
    sales::nearest_offer(&mut *engine.db.conn().await?, product, engine.now()).await
}

/// Running and upcoming sales, in the order that they open.
pub async fn listed(
    engine: &Engine,
    shop: Option<ShopId>,
    page: Page,
) -> Result<Paged<Arc<SaleView>>> {
    let load = async {
        let (listed, mut items) = (
            sales::listed(&mut *engine.db.conn().await?, shop, engine.now(), page).await,
            Vec::new(),
        );
        let listed = listed?;
        for id in listed.items {
            match public(engine, id).await {
                // This node has yet to hear that its shop is back.
                Err(error) if error.code() == Some(Code::Forbidden) => {}
                view => items.push(Arc::new(view?)),
            }
        }
        Ok(Paged { items, next: listed.next })
    };
    if page.after.is_none() {
        showing(engine.timeline.get((shop, page.limit), load)).await
    } else {
        load.await
    }
}
