//! Reads and locks all the public codes that a batch of checkouts names, in round trips whose number
//! does not grow with the codes.

use std::{collections::BTreeMap, sync::Arc};

use dibs_domain::{
    holder::Holder,
    id::{ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
};

use super::{
    batch::Issuing,
    holdings::Holdings,
    query::{self, ExtraLookup, HoldingsQuery},
    state::IssueState,
};
use crate::{
    identity::people::{Folding, People},
    stock,
};

impl IssueState {
    /// Reads some of a shop's templates, in id order, each with what its `holders` have of it. It
    /// locks nothing.
    pub async fn read_public(
        conn: &mut Conn,
        shop: ShopId,
        holders: &BTreeMap<TemplateId, Vec<Holder>>,
    ) -> Result<Vec<Self>> {
        let ids = Vec::from_iter(holders.keys().copied());
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let (mut select, mut people) = (Self::select(&ids), Arc::<People>::default());
        let everyone = Vec::from_iter(holders.values().flatten().cloned());
        if !everyone.is_empty() {
            people = Arc::new(People::read(conn, shop, &everyone, Folding::Exact).await?);
            let names =
                BTreeMap::from_iter(holders.iter().map(|(id, own)| (*id, people.names_of(own))));
            select = select.followed_by(query::of_all_names(&queries(&names), &[]));
        }
        let rows = select.fetch(conn).await?;
        let mut all_holdings = Holdings::from_rows(&rows, &queries(holders), &people)?;
        let mut states = BTreeMap::new();
        for row in &rows {
            if row.text("kind")? == "template" {
                let mut state = Self::from_row(row)?;
                if let Some(holdings) = all_holdings.remove(&state.template.id) {
                    state.holdings = holdings;
                }
                states.insert(state.template.id, state);
            }
        }
        if states.len() < ids.len() {
            return Err(Code::NotFound.into());
        }
        Ok(states.into_values().collect())
    }
}

impl Issuing {
    /// Locks the stock rows of public codes in id order, and then reads them as
    /// [`IssueState::read_public`] does. A public code never has own codes.
    pub async fn lock_public(
        tx: &mut Tx,
        shop: ShopId,
        holders: &BTreeMap<TemplateId, Vec<Holder>>,
    ) -> Result<Vec<Self>> {
        let ids = Vec::from_iter(holders.keys().copied());
        let locks = stock::lock_all_deferred(tx, &ids);
        let states = IssueState::read_public(tx, shop, holders).await?;
        Ok(locks.into_iter().zip(states).map(|(lock, state)| Self::new(lock, state)).collect())
    }
}

/// Makes a query for each template that has holders to look up.
fn queries(holders: &BTreeMap<TemplateId, Vec<Holder>>) -> Vec<HoldingsQuery<'_>> {
    let mut queries = Vec::new();
    for (id, holders) in holders.iter().filter(|(_, holders)| !holders.is_empty()) {
        queries.push(HoldingsQuery::new(*id, holders, ExtraLookup::Nothing));
    }
    queries
}
