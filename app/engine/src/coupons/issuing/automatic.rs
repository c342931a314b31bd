//! Counts the uses of all of a shop's automatic offers together, in statements whose number does not
//! grow with the offers.

use std::{collections::HashMap, sync::Arc};

use anyhow::Context;
use dibs_domain::{
    claim::{HolderCounts, Stock},
    holder::Holder,
    id::{StockId, TemplateId},
    shop::Shop,
    template::Template,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;

use super::{holdings::Holdings, state::IssueState};
use crate::{
    columns::DomainColumns,
    identity::people::{Folding, People},
    stock,
};

/// The stock of some automatic offers, and how often some holders have used each.
#[derive(Default)]
pub struct AutomaticUses {
    stocks: HashMap<StockId, Stock>,
    holders: Vec<Holder>,
    people: Arc<People>,
    /// The counts under each of the holders' names that has any.
    counts: HashMap<TemplateId, Vec<(Holder, HolderCounts)>>,
}

impl AutomaticUses {
    /// Reads the stock of the shop's `offers`, and the holders' uses of those that have a limit. Only
    /// a caller that `is_issuing` needs their last ordinals too.
    pub async fn read(
        conn: &mut Conn,
        shop: &Shop,
        offers: &[&Template],
        holders: &[Holder],
        is_issuing: bool,
    ) -> Result<Self> {
        let mut read = Self { holders: holders.to_vec(), ..Self::default() };
        if offers.is_empty() {
            return Ok(read);
        }
        let ids = Vec::from_iter(offers.iter().map(|it| StockId::from(it.id)));
        read.stocks = stock::many(conn, ids).await?;
        let limited =
            Vec::from_iter(offers.iter().filter(|it| it.spec.limit().is_some()).map(|it| it.id.0));
        if !holders.is_empty() && !limited.is_empty() {
            read.people = Arc::new(People::read(conn, shop.id, holders, Folding::Exact).await?);
        } else if holders.is_empty() || !is_issuing {
            return Ok(read);
        }
        let mut select = select_held(&read.people.holders(), &limited);
        if is_issuing {
            select = select.followed_by(select_ordinals(holders));
        }
        for row in select.fetch(conn).await? {
            let (held, last_ordinal) = (row.number("held")?, row.number("last_ordinal")?);
            let counts = HolderCounts { held, last_ordinal, has_one_from_this_list: false };
            let of_offer = read.counts.entry(TemplateId(row.number("template_id")?)).or_default();
            of_offer.push((row.holder("holder")?, counts));
        }
        Ok(read)
    }

    /// True if the offer has stock left, and no use of it counts against any of the holders.
    pub fn is_open_to_all(&self, id: TemplateId) -> bool {
        !self.counts.contains_key(&id)
            && self.stocks.get(&StockId::from(id)).is_some_and(|stock| stock.remaining() > 0)
    }

    /// Returns one offer's state, as [`IssueState::read_public`] would find it at `now`.
    pub fn state(&self, offer: &Template, shop: &Shop, now: Timestamp) -> Result<IssueState> {
        let stock = self.stocks.get(&StockId::from(offer.id)).context("an offer has no stock")?;
        let mut holdings = Holdings::new(*stock, offer.spec.per_person, &self.holders)
            .with_persons(&self.holders, &self.people);
        for (holder, counts) in self.counts.get(&offer.id).into_iter().flatten() {
            holdings.count(holder, None, *counts, 0);
        }
        Ok(IssueState {
            template: offer.clone(),
            now,
            holdings,
            zone: shop.time_zone.clone(),
            former_zones: shop.former_zones.clone(),
            is_shop_suspended: shop.is_suspended,
            code_key: None,
            is_announced: false,
        })
    }
}

/// Selects the uses that count against the limits. The `+ 0` makes MySQL read one range of the index
/// for each name, and not one for each name and offer.
fn select_held(names: &[Holder], offers: &[u64]) -> Sql {
    Sql::new(
        "SELECT holder, template_id, COUNT(*) AS held, 0 AS last_ordinal \
         FROM coupons FORCE INDEX (by_holder) WHERE state <> 'revoked' AND holder",
    )
    .among(names.iter().map(Holder::to_string))
    .then(" AND template_id + 0")
    .among(offers)
    .then(" GROUP BY holder, template_id")
}

/// Selects the holders' last ordinals from the index alone, since one may have used an unlimited
/// offer very often.
fn select_ordinals(holders: &[Holder]) -> Sql {
    Sql::new(
        "SELECT holder, template_id, 0 AS held, MAX(ordinal) AS last_ordinal \
         FROM coupons FORCE INDEX (by_holder) WHERE holder",
    )
    .among(holders.iter().map(Holder::to_string))
    .then(" GROUP BY holder, template_id")
}
