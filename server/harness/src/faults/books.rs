//! Holds the answers against MySQL's rows. It counts the rows itself, and trusts no total.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection, Row};

use super::{
    Run,
    history::{Intent, Kind},
};
use crate::node::text;

/// A coupon from a drop, or an order.
pub struct Prize {
    id: String,
    pub claimable: String,
    account: String,
    state: String,
    /// None for a cancelled order.
    pub units: u64,
}

async fn rows<const COLUMNS: usize>(
    mysql: &mut MySqlConnection,
    select: &str,
) -> Result<Vec<[String; COLUMNS]>> {
    let rows = mysql.fetch_all(AssertSqlSafe(select)).await?;
    Ok(rows.iter().map(|row| std::array::from_fn(|at| row.get_unchecked(at))).collect())
}

pub async fn prizes(mysql: &mut MySqlConnection) -> Result<Vec<Prize>> {
    let select = "SELECT id, template_id, wallet_id, state, 1 FROM coupons WHERE source = 'drop' UNION ALL \
                  SELECT id, offer_id, account_id, CAST(state AS BINARY), IF(state = 'cancelled', 0, quantity) FROM orders";
    let read = |[id, claimable, account, state, units]: [String; 5]| {
        Ok(Prize { id, claimable, account, state, units: units.parse()? })
    };
    rows(mysql, select).await?.into_iter().map(read).collect()
}

pub async fn check(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (prizes, mut told) = (prizes(mysql).await?, BTreeSet::new());
    let (mut unsure, mut broken) = (BTreeSet::new(), Vec::new());
    for intent in run.history.all() {
        let Some(body) = intent.success() else { continue };
        match &intent.kind {
            Kind::Grab { claimable, .. } => {
                let win = format!("win {} at {claimable}", text(&body["id"])?);
                broken.extend(told.replace(win).map(|win| format!("told to two tickets: {win}")));
            }
            Kind::Release { reference, is_final: true } => {
                told.extend([format!("redemption {reference} released")]);
            }
            Kind::Release { reference, .. } => {
                unsure.extend([format!("redemption {reference} released")])
            }
            Kind::Pay { order } => told.extend([format!("order {order} paid")]),
            Kind::Cancel { order } => told.extend([format!("order {order} cancelled")]),
            Kind::Confirm { reference, code } => {
                told.extend([
                    format!("redemption {reference} confirmed"),
                    format!("coupon {code} used by {reference}"),
                ]);
            }
            Kind::Deduct { reference, .. } => told.extend([format!("deduction {reference}")]),
            _ => {}
        }
    }
    let mut stored =
        BTreeSet::from_iter(prizes.iter().map(|it| format!("win {} at {}", it.id, it.claimable)));
    let settled = prizes.iter().filter(|it| matches!(&*it.state, "paid" | "cancelled"));
    stored.extend(settled.map(|it| format!("order {} {}", it.id, it.state)));
    let facts = "SELECT CONCAT('redemption ', ref, ' ', state) FROM redemptions WHERE state <> 'held' \
        UNION ALL SELECT CONCAT('coupon ', code, ' used by ', COALESCE(ref, 'nothing')) FROM coupons \
        LEFT JOIN redemptions ON redemptions.id = redemption_id WHERE coupons.state = 'used' \
        UNION ALL SELECT CONCAT('deduction ', ref) FROM deductions";
    stored.extend(rows(mysql, facts).await?.into_iter().map(|[fact]| fact));

    stored.retain(|fact| !unsure.contains(fact));
    broken.extend(told.difference(&stored).map(|fact| format!("lost: {fact}")));
    broken.extend(stored.difference(&told).map(|fact| format!("never acknowledged: {fact}")));
    broken.extend(limits(run, &prizes));
    broken.extend(shelves_and_lists(run, mysql).await?);
    Ok(broken)
}

fn limits(run: &Run<'_>, prizes: &[Prize]) -> Vec<String> {
    let mut held = HashMap::<&str, BTreeMap<&str, u64>>::new();
    for Prize { claimable, account, units, .. } in prizes {
        *held.entry(claimable).or_default().entry(account).or_default() += units;
    }
    let mut broken = Vec::new();
    for claimable in run.stages.borrow().iter().flat_map(|stage| &stage.claimables) {
        let (id, held) = (&claimable.id, held.remove(&*claimable.id).unwrap_or_default());
        let over = held.iter().filter(|(_, units)| **units > claimable.per_person);
        broken.extend(over.map(|(account, units)| format!("{account} has {units} of {id}")));
        let sold: u64 = held.values().sum();
        broken.extend(
            (sold != claimable.stock)
                .then(|| format!("{} sold {sold} of {}", claimable.page(), claimable.stock)),
        );
    }
    broken
}

async fn shelves_and_lists(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (stages, intents, mut expected) =
        (run.stages.borrow().clone(), run.history.all(), Vec::new());
    for (sku, stock) in stages.iter().flat_map(|stage| &stage.products) {
        let is_taken = |it: &Intent| {
            matches!(&it.kind, Kind::Deduct { sku: own, .. } if own == sku)
                && it.success().is_some()
        };
        let left = *stock as i64 - intents.iter().filter(|it| is_taken(it)).count() as i64;
        expected.push((
            format!(
                "SELECT total - issued FROM products JOIN stock USING (id) WHERE sku = '{sku}'"
            ),
            left.to_string(),
        ));
    }
    for stage in &stages {
        for list in stage.lists.borrow().iter() {
            let select = format!(
                "SELECT CONCAT_WS(' ', COUNT(*), COUNT(DISTINCT holder), (SELECT COUNT(*) FROM distribution_failures \
                 WHERE distribution_id IN (SELECT id FROM distributions WHERE template_id = {0}))) FROM coupons WHERE template_id = {0}",
                list.template
            );
            expected.push((select, format!("{0} {0} {1}", list.stock, list.rows - list.stock)));
        }
    }
    let mut broken = Vec::new();
    for (select, right) in expected {
        let found = rows::<1>(mysql, &select).await?.concat().concat();
        broken.extend((found != right).then(|| format!("{found}, not {right}, from {select}")));
    }
    Ok(broken)
}
