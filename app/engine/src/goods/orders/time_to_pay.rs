//! Starts the time to pay of a draw's winner.

use dibs_domain::{id::OrderId, sale::Sale};
use dibs_infra::sql::Sql;

use super::store;

/// Returns the statements that give an unpaid order its sale's time to pay from now on, unless its
/// deadline is sooner already. They take the sale's lock, as every change to an order does, and
/// move its time of change, so that a shop that polls learns the final deadline.
pub fn start_time_to_pay(sale: &Sale, order: OrderId) -> Sql {
    let deadline =
        Sql::new("UTC_TIMESTAMP(3) + INTERVAL ").value(sale.pay_within_seconds).then(" SECOND");
    Sql::new("SELECT id INTO @locked FROM flash_sales WHERE id = ")
        .value(sale.id.0)
        .then(" FOR UPDATE; UPDATE orders SET updated_at = IF(expires_at > ")
        .part(&deadline)
        .then(", UTC_TIMESTAMP(3), updated_at), expires_at = LEAST(expires_at, ")
        .part(&deadline)
        .then("), lapses_at = LEAST(lapses_at, ")
        .part(&deadline)
        .then(") WHERE state = 'unpaid' AND id = ")
        .value(order.0)
        .followed_by(store::changes(sale.shop).record_stored(order.0))
}
