//! Adds to an order what is needed to show it: its shop, its offer, its parcel and people's names.

use std::sync::Arc;

use dibs_domain::{
    id::OrderId,
    order::{Order, Status},
    sale::{Offer, Sale},
    shipping::Parcel,
    shop::Shop,
};
use dibs_infra::{Paged, Result, boxed, cache::InOutage};

use crate::{
    goods::{
        GoodsContext,
        sales::{self, PublishedOffer},
        shipping,
    },
    identity::accounts,
    shops,
};

/// An order with the shop, offer and names that are needed to show it.
#[derive(Clone)]
pub struct OrderDetails {
    pub order: Order,
    pub shop: Arc<Shop>,
    /// The buyer's name, as the shop is shown it. It is looked up only for the shop's staff.
    pub buyer: Option<String>,
    /// The username of the cashier who took the payment. It too is looked up only for staff.
    pub cashier: Option<String>,
    /// The username of whoever handed the goods over. It too is looked up only for staff.
    pub fulfilled_by: Option<String>,
    pub parcel: Parcel,
    pub(super) offer: PublishedOffer,
}

impl OrderDetails {
    /// Adds an order's offer, shop and parcel, without any usernames.
    #[boxed]
    pub async fn of(cx: &GoodsContext, order: Order) -> Result<Self> {
        let mut details = Self::from_caches(cx, order).await?;
        add_parcels(cx, std::slice::from_mut(&mut details)).await?;
        Ok(details)
    }

    /// Adds an order's offer and shop, and leaves its parcel empty.
    #[boxed]
    pub(super) async fn from_caches(cx: &GoodsContext, order: Order) -> Result<Self> {
        let offer = sales::published_offer(cx, order.offer, InOutage::Fail).await?;
        Ok(Self {
            shop: shops::get(&cx.shops, offer.sale().shop).await?,
            order,
            buyer: None,
            cashier: None,
            fulfilled_by: None,
            parcel: Parcel::default(),
            offer,
        })
    }

    pub fn sale(&self) -> &Sale {
        self.offer.sale()
    }

    pub fn offer(&self) -> &Offer {
        self.offer.offer()
    }

    /// True if the order is paid and waits to be shipped.
    pub fn is_to_pack(&self) -> bool {
        self.sale().delivery.is_shipping() && self.order.awaits_pickup()
    }

    /// True if the order is free and unpaid, so that saving its address confirms it.
    pub fn awaits_only_address(&self) -> bool {
        self.order.state == Status::Unpaid && self.sale().is_giveaway(self.offer())
    }

    pub fn is_shipped(&self) -> bool {
        self.sale().delivery.is_shipping() && self.order.fulfilment.is_some()
    }
}

/// Reads the parcels of those orders whose sale ships, in one statement.
pub(super) async fn add_parcels(cx: &GoodsContext, all: &mut [OrderDetails]) -> Result<()> {
    let ids: Vec<OrderId> =
        all.iter().filter(|it| it.sale().delivery.is_shipping()).map(|it| it.order.id).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let mut parcels = shipping::parcels(&mut *cx.infra.db.conn().await?, &ids).await?;
    for details in all {
        details.parcel = parcels.remove(&details.order.id).unwrap_or_default();
    }
    Ok(())
}

/// Adds each order's offer and shop, and the usernames of its buyer and of the staff who dealt with
/// it.
pub async fn with_details(cx: &GoodsContext, found: Paged<Order>) -> Result<Paged<OrderDetails>> {
    let people_of = |order: &Order| {
        let cashier = order.payment.as_ref().and_then(|paid| paid.cashier);
        [Some(order.buyer), cashier, order.fulfilment.as_ref().and_then(|it| it.by)]
    };
    let people = Vec::from_iter(found.items.iter().flat_map(people_of).flatten());
    let names = accounts::usernames(&mut *cx.infra.db.conn().await?, &people).await?;
    let mut items = Vec::new();
    for order in found.items {
        let [buyer, cashier, fulfilled_by] = people_of(&order).map(|id| names.get(&id?).cloned());
        items.push(OrderDetails {
            buyer,
            cashier,
            fulfilled_by,
            ..OrderDetails::from_caches(cx, order).await?
        });
    }
    add_parcels(cx, &mut items).await?;
    Ok(Paged { items, next: found.next })
}
