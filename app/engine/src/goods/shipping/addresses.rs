//! Takes a buyer's delivery address, which is asked for only once they have won.

use dibs_domain::{
    id::{AccountId, OrderId},
    locale::Locale,
    order::Order,
    reference::Reference,
    refusal::{Code, Reason},
    sale::Sale,
    shipping::{Address, AddressInput, check_address_is_open},
};
use dibs_infra::{
    Result, boxed,
    db::{self, Conn},
};

use super::address_store;
use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails, Verb},
    },
    identity::accounts,
};

/// The payment reference of an order that cost nothing.
const FREE: &str = "free";

/// Sets or replaces the address of one of the buyer's own orders, until it ships. `language` is the
/// one in which they will be told of that. An order that is given away becomes paid.
#[boxed]
pub async fn set_address(
    cx: &GoodsContext,
    buyer: AccountId,
    id: OrderId,
    input: &AddressInput,
    language: Locale,
) -> Result<OrderDetails> {
    let (placed, now) = (orders::own(cx, buyer, id).await?, cx.infra.now());
    let delivery = &placed.sale().delivery;
    check_address_is_open(delivery, &placed.order, now)?;
    let address = Address::new(input, delivery.countries())?;
    if placed.parcel.address.as_ref() == Some(&address) {
        return confirm_if_free(cx, placed).await;
    }
    let mut tx = cx.infra.db.begin().await?;
    // Keep the account from being erased meanwhile, or this address could be stored just after its
    // other addresses were deleted.
    if !accounts::hold_unless_erased(&mut tx, buyer).await? {
        return Err(Code::Unauthenticated.into());
    }
    // The order's own row is enough to keep it from shipping meanwhile, and holds up no claim.
    let order = orders::lock_row(&mut tx, id).await?;
    check_address_is_open(delivery, &order, now)?;
    address_store::save(&mut tx, &order, &address, language, now);
    let updated_at = db::now(&mut tx).await?;
    orders::note_change(&mut tx, placed.shop.id, id, updated_at);
    tx.commit().await?;
    confirm_if_free(cx, OrderDetails::of(cx, Order { updated_at, ..order }).await?).await
}

/// Marks an order that is given away as paid. If that fails, saving the address again repeats it.
#[boxed]
async fn confirm_if_free(cx: &GoodsContext, placed: OrderDetails) -> Result<OrderDetails> {
    if !placed.awaits_only_address() {
        return Ok(placed);
    }
    let verb = Verb::Pay(Reference::parse(FREE, "payment_ref")?);
    orders::apply(cx, placed, None, verb, None).await
}

/// Refuses an order that is to be shipped and has no address yet.
pub async fn require_address(conn: &mut Conn, sale: &Sale, order: &Order) -> Result<()> {
    if sale.delivery.is_shipping() && address_store::language(conn, order.id).await?.is_none() {
        return Err(Reason::NeedsDeliveryAddress.at("address").into());
    }
    Ok(())
}

/// Returns the address that the buyer last gave to this order's shop, if its sale ships there.
#[boxed]
pub async fn last_address(
    cx: &GoodsContext,
    buyer: AccountId,
    placed: &OrderDetails,
) -> Result<Option<Address>> {
    let found =
        address_store::latest(&mut *cx.infra.db.conn().await?, buyer, placed.shop.id).await?;
    Ok(found.filter(|address| placed.sale().delivery.countries().contains(&address.country)))
}
