//! Finding orders, always in MySQL.

use std::sync::Arc;

use dibs_domain::{
    code::CouponCode,
    id::{AccountId, OrderId, SaleId},
    order::Order,
    refusal::{At, Code},
    sale::{Offer, Sale},
    shop::Shop,
};

use crate::{
    Engine, ManagerAuth, Page, Paged, Result, StaffAuth,
    flows::sales,
    owners::{
        self, accounts,
        orders::{self, Whose},
        sales::Published,
        shops,
    },
};

/// An order with what it takes to show it.
#[derive(Clone)]
pub struct Placed {
    pub order: Order,
    pub shop: Arc<Shop>,
    /// These two are looked up only for the shop.
    pub buyer: Option<String>,
    pub cashier: Option<String>,
    pub(super) sale: Arc<Published>,
    pub(super) place: usize,
}

impl Placed {
    pub async fn of(engine: &Engine, order: Order) -> Result<Self> {
        let (sale, place) = owners::sales::of_offer(engine, order.offer).await?;
        Ok(Self {
            shop: shops::get(engine, sale.sale.shop).await?,
            order,
            buyer: None,
            cashier: None,
            sale,
            place,
        })
    }

    pub fn sale(&self) -> &Sale {
        &self.sale.sale
    }

    pub fn offer(&self) -> &Offer {
        &self.sale.sale.offers[self.place]
    }
}

pub async fn own(engine: &Engine, buyer: AccountId, id: OrderId) -> Result<Placed> {
    let found = orders::by_ids(&mut *engine.db.conn().await?, &[id]).await?.pop();
    Placed::of(engine, found.filter(|order| order.buyer == buyer).ok_or(Code::NotFound)?).await
}

pub async fn of_buyer(engine: &Engine, buyer: AccountId, page: Page) -> Result<Paged<Placed>> {
    list(engine, Whose::Buyer(buyer), page).await
}

/// A buyer's newest orders in one sale.
pub async fn mine(engine: &Engine, buyer: AccountId, sale: SaleId) -> Result<Vec<Order>> {
    let page = Page::new(None, None)?;
    Ok(orders::list(&mut *engine.db.conn().await?, Whose::BuyerIn(buyer, sale), page).await?.items)
}

pub async fn get(engine: &Engine, auth: &StaffAuth, id: OrderId) -> Result<Placed> {
    let found = orders::by_ids(&mut *engine.db.conn().await?, &[id]).await?;
    let placed = describe(engine, Paged { items: found, next: None }, true).await?.items.pop();
    Ok(placed.filter(|placed| placed.shop.id == auth.shop().id).ok_or(Code::NotFound)?)
}

/// By its number, its QR code or its checkout token, which are one.
pub async fn by_code(engine: &Engine, auth: &StaffAuth, typed: &str) -> Result<Paged<Placed>> {
    let code = CouponCode::offered(typed).at("token")?;
    let found = orders::by_code(&mut *engine.db.conn().await?, auth.shop().id, &code).await?;
    describe(engine, Paged { items: Vec::from_iter(found), next: None }, true).await
}

pub async fn of_shop(engine: &Engine, auth: &ManagerAuth, page: Page) -> Result<Paged<Placed>> {
    list(engine, Whose::Shop(auth.shop().id), page).await
}

pub async fn of_customer(
    engine: &Engine,
    auth: &ManagerAuth,
    buyer: AccountId,
    page: Page,
) -> Result<Paged<Placed>> {
    list(engine, Whose::Customer(buyer, auth.shop().id), page).await
}

pub async fn of_sale(
    engine: &Engine,
    auth: &ManagerAuth,
    sale: SaleId,
    page: Page,
) -> Result<Paged<Placed>> {
    sales::get(engine, auth, sale).await?;
    list(engine, Whose::Sale(sale), page).await
}

pub(super) async fn list(engine: &Engine, whose: Whose, page: Page) -> Result<Paged<Placed>> {
    let read = |mut conn: Box<_>| async move { orders::list(&mut conn, whose, page).await };
    let found = match whose {
        Whose::Shop(_) | Whose::Sale(_) | Whose::Customer(..) => engine.report(read).await?,
        Whose::Buyer(_) | Whose::BuyerIn(..) => read(engine.db.conn().await?).await?,
    };
    describe(engine, found, !matches!(whose, Whose::Buyer(_))).await
}

async fn describe(engine: &Engine, found: Paged<Order>, with_names: bool) -> Result<Paged<Placed>> {
    let cashier = |order: &Order| order.payment.as_ref()?.cashier;
    let people = found
        .items
        .iter()
        .filter(|_| with_names)
        .flat_map(|order| [Some(order.buyer), cashier(order)]);
    let people: Vec<AccountId> = people.flatten().collect();
    let names = accounts::usernames(&mut *engine.db.conn().await?, &people).await?;
    let mut items = Vec::new();
    for order in found.items {
        let [buyer, cashier] =
            [Some(order.buyer), cashier(&order)].map(|id| names.get(&id?).cloned());
        items.push(Placed { buyer, cashier, ..Placed::of(engine, order).await? });
    }
    Ok(Paged { items, next: found.next })
}
