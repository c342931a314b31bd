//! Everything that a shop may see of one customer.

use dibs_domain::{account::AccountKind, holder::Holder, id::ShopId, refusal::Code};
use dibs_infra::{Page, Paged, Result, boxed, db::Conn};

use super::summary::{self, Customer};
use crate::{
    goods::orders::{self, OrderDetails},
    identity::{
        accounts,
        people::{Folding, People},
    },
    reports::{
        ReportsContext,
        history::{self, History},
    },
    shops::ManagerAuth,
};

pub struct Profile {
    /// Its counts are over all of the customer's names.
    pub customer: Customer,
    /// The holder under the name that the shop is shown: an account that has no username of its own
    /// goes by its address, number or customer id. A guest has none.
    pub known_as: Option<Holder>,
    pub history: History,
    pub orders: Paged<OrderDetails>,
}

/// Returns a customer's coupons, history and orders. Someone whom the shop has not dealt with under
/// this name is `not_found`, so an address leads to its account only if the shop already had it.
#[boxed]
pub async fn profile(
    cx: &ReportsContext,
    auth: &ManagerAuth,
    holder: &Holder,
    coupon_page: Page,
    order_page: Page,
) -> Result<Profile> {
    let (shop, mut conn) = (auth.shop(), cx.infra.db.conn().await?);
    let names = names(&mut conn, shop.id, holder).await?;
    let known = summary::of(&mut conn, shop.id, &names).await?;
    let own = known.iter().find(|it| it.holder == *holder).ok_or(Code::NotFound)?;
    let known_as = known_as(&mut conn, holder).await?;
    drop(conn);
    let customer = Customer {
        coupons: known.iter().map(|it| it.coupons).sum(),
        uses: known.iter().map(|it| it.uses).sum(),
        orders: known.iter().map(|it| it.orders).sum(),
        latest: known[0].latest,
        ..own.clone()
    };
    let buyer = names.iter().find_map(Holder::account);
    let orders = match buyer {
        Some(buyer) => orders::of_customer(&cx.goods, auth, buyer, order_page).await?,
        None => Paged { items: Vec::new(), next: None },
    };
    let history = history::find(cx, shop, &names, None, coupon_page).await?;
    Ok(Profile { customer, known_as, history, orders })
}

async fn known_as(conn: &mut Conn, holder: &Holder) -> Result<Option<Holder>> {
    let Some(id) = holder.account() else { return Ok(Some(holder.clone())) };
    let account = accounts::fresh(conn, id).await?;
    Ok(match account.kind {
        AccountKind::Guest => None,
        AccountKind::Customer(_) => account.customer.map(Holder::Customer),
        AccountKind::Full if account.has_chosen_username() => Some(holder.clone()),
        AccountKind::Full if account.is_email_verified => account.email.map(Holder::Email),
        AccountKind::Full => account.phone.map(Holder::Phone),
    })
}

/// Returns all of a person's names. If one is an account, that comes first, and then its aliases.
async fn names(conn: &mut Conn, shop: ShopId, holder: &Holder) -> Result<Vec<Holder>> {
    let people = People::read(conn, shop, std::slice::from_ref(holder), Folding::Exact).await?;
    let mut names = vec![people.person(holder).clone()];
    if let Some(account) = names[0].account() {
        names.extend(people.aliases(account).cloned());
    }
    Ok(names)
}
