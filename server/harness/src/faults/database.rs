//! Checks the recorded answers against MySQL. It counts the coupons and orders itself, and does not
//! trust Dibs's counters for them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection, Row};

use super::{
    Run,
    fixture::CARD_SALES,
    history::{Kind, Operation},
};
use crate::node::text;

/// A stored win is a row in MySQL: a coupon claimed from a drop, or an order on an offer.
pub struct StoredWin {
    id: String,
    /// This is the id of the drop or the offer.
    pub claimable: String,
    account: String,
    state: String,
    /// The units of stock that the win holds are zero for a cancelled order.
    pub units: u64,
}

pub async fn rows<const COLUMNS: usize>(
    mysql: &mut MySqlConnection,
    select: &str,
) -> Result<Vec<[String; COLUMNS]>> {
    let rows = mysql.fetch_all(AssertSqlSafe(select)).await?;
    Ok(rows.iter().map(|row| std::array::from_fn(|at| row.get_unchecked(at))).collect())
}

/// Returns every win, except the orders that are paid by card, which are checked against Stripe.
pub async fn stored_wins(mysql: &mut MySqlConnection) -> Result<Vec<StoredWin>> {
    let select = format!(
        "SELECT id, template_id, wallet_id, state, 1 FROM coupons WHERE source = 'drop' UNION ALL \
                  SELECT id, offer_id, account_id, CAST(state AS BINARY), IF(state = 'cancelled', 0, quantity) FROM orders \
                  WHERE sale_id NOT IN (SELECT id FROM flash_sales WHERE name = '{CARD_SALES}')"
    );
    let read = |[id, claimable, account, state, units]: [String; 5]| {
        Ok(StoredWin { id, claimable, account, state, units: units.parse()? })
    };
    rows(mysql, &select).await?.into_iter().map(read).collect()
}

/// Returns every difference between what clients were told and what MySQL stores, and every broken
/// limit. Both sides are written as sets of sentences, such as "order 7 paid", and compared.
pub async fn check(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (wins, mut acknowledged) = (stored_wins(mysql).await?, BTreeSet::new());
    let (mut uncertain, mut violations) = (BTreeSet::new(), Vec::new());
    for operation in run.history.all() {
        let Some(body) = operation.success() else { continue };
        match &operation.kind {
            Kind::Claim { claimable, .. } => {
                let win = format!("win {} at {claimable}", text(&body["id"])?);
                violations.extend(
                    acknowledged.replace(win).map(|win| format!("told to two tickets: {win}")),
                );
            }
            Kind::Release { reference, is_final: true } => {
                acknowledged.extend([format!("redemption {reference} released")]);
            }
            Kind::Release { reference, .. } => {
                uncertain.extend([format!("redemption {reference} released")])
            }
            Kind::Pay { order } => acknowledged.extend([format!("order {order} paid")]),
            Kind::Cancel { order } => acknowledged.extend([format!("order {order} cancelled")]),
            Kind::Confirm { reference, code } => {
                acknowledged.extend([
                    format!("redemption {reference} confirmed"),
                    format!("coupon {code} used by {reference}"),
                ]);
            }
            Kind::Deduct { reference, .. } => {
                acknowledged.extend([format!("deduction {reference}")])
            }
            _ => {}
        }
    }
    let mut stored =
        BTreeSet::from_iter(wins.iter().map(|win| format!("win {} at {}", win.id, win.claimable)));
    let closed_orders = wins.iter().filter(|win| matches!(&*win.state, "paid" | "cancelled"));
    stored.extend(closed_orders.map(|win| format!("order {} {}", win.id, win.state)));
    let facts = "SELECT CONCAT('redemption ', ref, ' ', state) FROM redemptions WHERE state <> 'held' \
        UNION ALL SELECT CONCAT('coupon ', code, ' used by ', COALESCE(ref, 'nothing')) FROM coupons \
        LEFT JOIN redemptions ON redemptions.id = redemption_id WHERE coupons.state = 'used' \
        UNION ALL SELECT CONCAT('deduction ', ref) FROM deductions";
    stored.extend(rows(mysql, facts).await?.into_iter().map(|[fact]| fact));

    stored.retain(|fact| !uncertain.contains(fact));
    violations.extend(acknowledged.difference(&stored).map(|fact| format!("lost: {fact}")));
    violations
        .extend(stored.difference(&acknowledged).map(|fact| format!("never acknowledged: {fact}")));
    violations.extend(check_limits(run, &wins));
    violations.extend(check_products_and_lists(run, mysql).await?);
    Ok(violations)
}

/// Checks that no account is over its limit, and that each drop and offer sold exactly its stock.
fn check_limits(run: &Run<'_>, wins: &[StoredWin]) -> Vec<String> {
    let mut held = HashMap::<&str, BTreeMap<&str, u64>>::new();
    for StoredWin { claimable, account, units, .. } in wins {
        *held.entry(claimable).or_default().entry(account).or_default() += units;
    }
    let mut violations = Vec::new();
    for claimable in run.fixtures.borrow().iter().flat_map(|fixture| &fixture.claimables) {
        let (id, held) = (&claimable.id, held.remove(&*claimable.id).unwrap_or_default());
        let over = held.iter().filter(|(_, units)| **units > claimable.per_person);
        violations.extend(over.map(|(account, units)| format!("{account} has {units} of {id}")));
        let sold: u64 = held.values().sum();
        violations.extend(
            (sold != claimable.stock)
                .then(|| format!("{} sold {sold} of {}", claimable.page(), claimable.stock)),
        );
    }
    violations
}

/// Checks that each product's stock matches the acknowledged deductions, and that each row of each
/// list ended as one coupon or one failure.
async fn check_products_and_lists(
    run: &Run<'_>,
    mysql: &mut MySqlConnection,
) -> Result<Vec<String>> {
    let (fixtures, operations, mut expected) =
        (run.fixtures.borrow().clone(), run.history.all(), Vec::new());
    for (sku, stock) in fixtures.iter().flat_map(|fixture| &fixture.products) {
        let is_taken = |operation: &Operation| {
            matches!(&operation.kind, Kind::Deduct { sku: own, .. } if own == sku)
                && operation.success().is_some()
        };
        let left = *stock as i64
            - operations.iter().filter(|operation| is_taken(operation)).count() as i64;
        expected.push((
            format!(
                "SELECT total - issued FROM products JOIN stock USING (id) WHERE sku = '{sku}'"
            ),
            left.to_string(),
        ));
    }
    for fixture in &fixtures {
        for list in fixture.lists.borrow().iter() {
            let select = format!(
                "SELECT CONCAT_WS(' ', COUNT(*), COUNT(DISTINCT holder), (SELECT COUNT(*) FROM distribution_failures \
                 WHERE distribution_id IN (SELECT id FROM distributions WHERE template_id = {0}))) FROM coupons WHERE template_id = {0}",
                list.template
            );
            expected.push((select, format!("{0} {0} {1}", list.stock, list.rows - list.stock)));
        }
    }
    let mut violations = Vec::new();
    for (select, wanted) in expected {
        let found = rows::<1>(mysql, &select).await?.concat().concat();
        violations
            .extend((found != wanted).then(|| format!("{found}, not {wanted}, from {select}")));
    }
    Ok(violations)
}
