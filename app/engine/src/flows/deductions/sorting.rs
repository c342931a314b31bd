//! Keeps deductions that must fail off the locks. As for claims, the gate only sorts: a refusal
//! comes from one unlocked read of MySQL that proves it.

use std::collections::{HashMap, HashSet};

use dibs_domain::{id::ShopId, refusal::Refusal};

use super::batch::Request;
use crate::{
    Engine, Result,
    mechanisms::sql::{Columns, Sql},
    owners::stock::gate,
};

pub struct Sorting {
    /// For each request. A return is never sorted, and counts as turned aside.
    pub admitted: Vec<bool>,
    pub refusals: Vec<Option<Refusal>>,
    /// What MySQL last showed of each SKU.
    pub available: HashMap<String, u32>,
}

pub async fn sort(engine: &Engine, shop: ShopId, requests: &[Request]) -> Result<Sorting> {
    let deducting = requests.iter().filter(|request| request.returning.is_none());
    let wanted: Vec<_> = deducting.map(|request| &request.wanted).collect();
    let mut verdicts = gate::admit_deductions(engine, shop, &wanted).await.into_iter();
    let admitted: Vec<bool> = requests
        .iter()
        .map(|one| one.returning.is_none() && verdicts.next() == Some(true))
        .collect();
    let is_aside = |index: usize| !admitted[index] && requests[index].returning.is_none();
    let aside: Vec<&Request> = (0..requests.len())
        .filter(|index| is_aside(*index))
        .map(|index| &requests[index])
        .collect();

    let (mut available, mut known) = (HashMap::new(), HashSet::new());
    if !aside.is_empty() {
        // One statement, or a deduction that has just taken the last unit could be told `sold_out`.
        let rows = Sql::new("SELECT sku AS name, total - issued AS available FROM products FORCE INDEX (by_sku) JOIN stock USING (id) WHERE shop_id = ")
            .value(shop.0)
            .then(" AND sku")
            .among(Request::skus(aside.clone()))
            .then(" UNION ALL SELECT ref, NULL FROM deductions WHERE shop_id = ")
            .value(shop.0)
            .then(" AND ref")
            .among(aside.iter().map(|request| request.reference.as_str()));
        for row in rows.fetch(&mut *engine.db.conn().await?).await? {
            let name = row.text("name")?.to_owned();
            match row.maybe_text("available")? {
                Some(_) => _ = available.insert(name, row.number("available")?),
                None => _ = known.insert(name),
            }
        }
    }
    let refusal = |(index, request): (usize, &Request)| {
        let is_new = is_aside(index) && !known.contains(request.reference.as_str());
        is_new.then(|| request.wanted.allow(|sku| available.get(sku).copied()).err())?
    };
    let refusals = requests.iter().enumerate().map(refusal).collect();
    Ok(Sorting { admitted, refusals, available })
}
