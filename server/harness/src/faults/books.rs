//! Holds the answers against MySQL's rows. It counts the rows itself, and trusts no total.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use sqlx::{AssertSqlSafe, Executor, MySqlConnection, Row};

use super::{
    Run,
    client::Answer,
    history::{Intent, Kind},
    stage::PER_PERSON,
};
use crate::node::text;

/// A coupon from a drop, or an order.
pub struct Prize {
    id: String,
    pub stall: String,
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
    let read = |[id, stall, account, state, units]: [String; 5]| {
        Ok(Prize { id, stall, account, state, units: units.parse()? })
    };
    rows(mysql, select).await?.into_iter().map(read).collect()
}

pub async fn check(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (prizes, mut told) = (prizes(mysql).await?, BTreeSet::new());
    for intent in run.history.all() {
        let Some(body) = intent.success() else { continue };
        match &intent.kind {
            Kind::Grab { stall, .. } => {
                told.extend([format!("win {} at {stall}", text(&body["id"])?)])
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
        BTreeSet::from_iter(prizes.iter().map(|it| format!("win {} at {}", it.id, it.stall)));
    let settled = prizes.iter().filter(|it| matches!(&*it.state, "paid" | "cancelled"));
    stored.extend(settled.map(|it| format!("order {} {}", it.id, it.state)));
    let facts = "SELECT CONCAT('redemption ', ref, ' confirmed') FROM redemptions WHERE state = 'confirmed' \
        UNION ALL SELECT CONCAT('coupon ', code, ' used by ', COALESCE(ref, 'nothing')) FROM coupons \
        LEFT JOIN redemptions ON redemptions.id = redemption_id WHERE coupons.state = 'used' \
        UNION ALL SELECT CONCAT('deduction ', ref) FROM deductions";
    stored.extend(rows(mysql, facts).await?.into_iter().map(|[fact]| fact));

    let mut broken = Vec::from_iter(told.difference(&stored).map(|fact| format!("lost: {fact}")));
    broken.extend(stored.difference(&told).map(|fact| format!("never acknowledged: {fact}")));
    broken.extend(limits(run, &prizes));
    broken.extend(shelves_and_lists(run, mysql).await?);
    Ok(broken)
}

fn limits(run: &Run<'_>, prizes: &[Prize]) -> Vec<String> {
    let (mut sold, mut held) = (HashMap::<&str, u64>::new(), BTreeMap::<_, u64>::new());
    for Prize { stall, account, units, .. } in prizes {
        *sold.entry(stall).or_default() += units;
        *held.entry((stall, account)).or_default() += units;
    }
    let over = held.into_iter().filter(|(_, units)| *units > PER_PERSON);
    let mut broken = Vec::from_iter(
        over.map(|((stall, account), units)| format!("{account} has {units} of {stall}")),
    );
    for stall in run.stages.borrow().iter().flat_map(|stage| &stage.stalls) {
        let sold = sold.get(&*stall.id).copied().unwrap_or(0);
        broken.extend(
            (sold != stall.stock)
                .then(|| format!("{} sold {sold} of {}", stall.page(), stall.stock)),
        );
    }
    broken
}

async fn shelves_and_lists(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (stages, intents, mut expected) =
        (run.stages.borrow().clone(), run.history.all(), Vec::new());
    for stage in stages {
        let (sku, stock) = &stage.product;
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

/// Before the rest is sold. Where nothing is ever given back, a true refusal is still true.
pub async fn check_refusals(run: &Run<'_>, mysql: &mut MySqlConnection) -> Result<Vec<String>> {
    let (stages, mut left) = (run.stages.borrow().clone(), HashMap::new());
    let stalls = stages.iter().flat_map(|stage| &stage.stalls).filter(|it| !it.has_cancellations);
    left.extend(stalls.map(|stall| (stall.id.clone(), stall.stock)));
    for prize in prizes(mysql).await? {
        left.entry(prize.stall).and_modify(|left| *left = left.saturating_sub(prize.units));
    }
    let intents = run.history.all();
    let grabs = intents.iter().filter_map(|it| match &it.kind {
        Kind::Grab { stall, quantity, .. } => Some((it, stall, *quantity, *left.get(stall)?)),
        _ => None,
    });
    let (mut held, mut broken) = (HashMap::<_, u64>::new(), Vec::new());
    for (intent, stall, quantity, _) in grabs.clone().filter(|(it, ..)| it.success().is_some()) {
        *held.entry((stall, &intent.call.cookie)).or_default() += quantity;
    }
    for (intent, stall, quantity, left) in grabs {
        let has = held.get(&(stall, &intent.call.cookie)).copied().unwrap_or(0);
        let was_told = |code: &str| {
            intent.attempts.borrow().iter().any(|it| it.answer == Answer::Refused(code.into()))
        };
        if (was_told("sold_out") && quantity <= left)
            || (was_told("limit_reached") && has + quantity <= PER_PERSON)
        {
            broken.push(format!(
                "{quantity} of {stall} were refused, with {left} left and {has} held"
            ));
        }
    }
    Ok(broken)
}
