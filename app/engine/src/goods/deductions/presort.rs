//! Refuses deductions that must fail before they take any lock. As with claims, the gate only
//! guesses: each refusal is proved by one unlocked read of MySQL.

use std::collections::{HashMap, HashSet};

use dibs_domain::{id::ShopId, refusal::Refusal};
use dibs_infra::{Infra, Result, db::Columns, sql::Sql};

use super::request::Request;
use crate::stock::gate;

/// The result of presorting a batch.
pub struct Presorted {
    /// Whether the gate admitted each request. A return skips the gate, and is always `false`.
    pub admitted: Vec<bool>,
    /// The proven refusal of each request, or `None` if it must be decided under the locks.
    pub refusals: Vec<Option<Refusal>>,
    /// The available units that MySQL last showed of each SKU.
    pub available: HashMap<String, u32>,
}

/// Asks the gate about each deduction, and checks those that it rejects against MySQL. One whose
/// reference already exists is never refused here, since it may be a repeat of a success.
pub async fn sort(infra: &Infra, shop: ShopId, requests: &[Request]) -> Result<Presorted> {
    let deducting = requests.iter().filter(|request| request.returning.is_none());
    let requested: Vec<_> = deducting.map(|request| &request.requested).collect();
    let mut verdicts = gate::admit_deductions(infra, shop, &requested).await.into_iter();
    let admitted: Vec<bool> = requests
        .iter()
        .map(|request| request.returning.is_none() && verdicts.next() == Some(true))
        .collect();
    let is_rejected = |index: usize| !admitted[index] && requests[index].returning.is_none();
    let rejected: Vec<&Request> = (0..requests.len())
        .filter(|index| is_rejected(*index))
        .map(|index| &requests[index])
        .collect();

    let (mut available, mut known) = (HashMap::new(), HashSet::new());
    if !rejected.is_empty() {
        // Stock and references are read in one statement. Otherwise the repeat of a deduction that
        // has just taken the last unit could be told `sold_out`.
        let rows = Sql::new("SELECT sku AS name, total - issued AS available FROM products FORCE INDEX (by_sku) JOIN stock USING (id) WHERE shop_id = ")
            .value(shop.0)
            .then(" AND sku")
            .among(Request::skus(rejected.clone()))
            .then(" UNION ALL SELECT ref, NULL FROM deductions WHERE shop_id = ")
            .value(shop.0)
            .then(" AND ref")
            .among(rejected.iter().map(|request| request.reference.as_str()));
        for row in rows.fetch(&mut *infra.db.conn().await?).await? {
            let name = row.text("name")?.to_owned();
            match row.maybe_text("available")? {
                Some(_) => _ = available.insert(name, row.number("available")?),
                None => _ = known.insert(name),
            }
        }
    }
    let refusal = |(index, request): (usize, &Request)| {
        let is_new = is_rejected(index) && !known.contains(request.reference.as_str());
        is_new.then(|| request.requested.allow(|sku| available.get(sku).copied()).err())?
    };
    let refusals = requests.iter().enumerate().map(refusal).collect();
    Ok(Presorted { admitted, refusals, available })
}
