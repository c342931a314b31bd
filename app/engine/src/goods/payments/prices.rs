//! Decides which sales are paid by card, and whether their prices can be.

use dibs_domain::{refusal::At, sale::Sale, shop::Shop};
use dibs_infra::{Result, db::Conn, payments::check_amount};

use super::store::accounts;

/// True if an order of this total could be paid by card, were its shop to have an account.
pub fn can_charge(shop: &Shop, sale: &Sale, total: i64) -> bool {
    sale.checkout_url.is_none() && check_amount(shop.currency, total).is_ok()
}

/// Refuses to publish a sale that would be paid by card, if an order of it could not be charged.
/// What is free needs no payment.
pub async fn check_prices(conn: &mut Conn, shop: &Shop, sale: &Sale) -> Result<()> {
    if sale.checkout_url.is_some() || accounts::get(conn, shop.id).await?.is_none() {
        return Ok(());
    }
    for (index, offer) in sale.offers.iter().enumerate() {
        let units = [1, offer.per_person.min(offer.stock)];
        let totals = units.map(|units| offer.price * i64::from(units) + sale.delivery.fee());
        for total in totals.into_iter().filter(|total| *total > 0) {
            check_amount(shop.currency, total).at(&format!("offers[{index}].price"))?;
        }
    }
    Ok(())
}
