//! Counts what a batch's holders already have of a template, by person.
//!
//! One statement answers for accounts that are not linked, as most are. For any other holders, the
//! persons behind them are read first.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use dibs_domain::{
    claim::{HolderCounts, Stock},
    holder::Holder,
    id::{AccountId, CouponId, ShopId, TemplateId},
    refusal::Code,
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use super::query::{self, ExtraLookup, HoldingsQuery};
use crate::{
    columns::DomainColumns,
    identity::{links, people::People},
    stock::TicketId,
};

/// A template's stock, and what one batch's holders and tickets already have of it.
pub struct Holdings {
    pub stock: Stock,
    /// The most coupons that one person may have.
    pub per_person: u32,
    /// True if any of the template's coupons has ever gone to an email address or a phone number.
    pub is_addressed: bool,
    /// The counts of every holder that was asked about, and of their persons. Ordinals are counted
    /// for a holder, and everything else for a person.
    pub holder_counts: HashMap<Holder, HolderCounts>,
    /// The batch's tickets that have already won, each with its coupon.
    pub used_tickets: HashMap<TicketId, CouponId>,
    pub people: Arc<People>,
}

impl Holdings {
    /// Reads the holdings of one of `shop`'s templates, without locking.
    pub async fn read(conn: &mut Conn, shop: ShopId, query: HoldingsQuery<'_>) -> Result<Self> {
        let rows = match Self::first_select(query) {
            Some(select) => select.fetch(conn).await?,
            None => Vec::new(),
        };
        Self::finish_reading(conn, shop, query, &rows).await
    }

    /// Builds the statements that find which accounts are linked, and that answer in full if none is.
    /// Returns `None` if a holder is no account.
    pub(super) fn first_select(query: HoldingsQuery) -> Option<Sql> {
        // The links come last. Without the lock, a guest may join between the two, and its ticket win.
        let links = links::select(&query.accounts()?);
        Some(query::of_unlinked(&[query]).followed_by(links))
    }

    /// Takes the holdings from the `rows` of [`Self::first_select`], or reads on if those are not
    /// enough.
    pub(super) async fn finish_reading(
        conn: &mut Conn,
        shop: ShopId,
        query: HoldingsQuery<'_>,
        rows: &[MySqlRow],
    ) -> Result<Self> {
        let linked = links::found_in(rows)?;
        if query.accounts().is_none() || !linked.is_empty() {
            return Self::read_linked(conn, shop, query, &linked).await;
        }
        let holdings = Self::from_rows(rows, &[query], &Arc::default())?.remove(&query.template);
        Ok(holdings.ok_or(Code::NotFound)?)
    }

    /// Reads the holdings for each query, whose holders are known to be accounts that are not
    /// linked.
    pub async fn read_unlinked(
        conn: &mut Conn,
        queries: &[HoldingsQuery<'_>],
    ) -> Result<HashMap<TemplateId, Self>> {
        let rows = query::of_unlinked(queries).fetch(conn).await?;
        Self::from_rows(&rows, queries, &Arc::default())
    }

    /// Reads who the holders are, and then what they have under any name. A link that is made in
    /// between is missed, which only counts the batch as having come before it.
    ///
    /// If the holders are all accounts, only the `linked` ones are read as persons, so that one of
    /// those adds little to a crowd's batch.
    pub async fn read_linked(
        conn: &mut Conn,
        shop: ShopId,
        query: HoldingsQuery<'_>,
        linked: &HashSet<AccountId>,
    ) -> Result<Self> {
        let (mut unlinked, asked) = query.split(linked);
        let people = Arc::new(People::read(conn, shop, &asked, query.folding()).await?);
        // One that has been linked to these persons since must not be counted twice.
        unlinked.retain(|account| !people.includes(&Holder::Account(*account)));
        let mut names = match query.extra {
            ExtraLookup::SoleDistribution(_) => {
                people.names_of(&Vec::from_iter(people.accounts().into_iter().map(Holder::Account)))
            }
            _ => people.holders(),
        };
        names.extend(unlinked.iter().copied().map(Holder::Account));
        let select = query::of_all_names(&[HoldingsQuery { holders: &names, ..query }], &unlinked);
        let rows = select.fetch(conn).await?;
        let holdings = Self::from_rows(&rows, &[query], &people)?.remove(&query.template);
        Ok(holdings.ok_or(Code::NotFound)?)
    }

    /// Builds the holdings from the rows of a statement in [`query`]. It skips the rows of other
    /// statements that shared the round trip.
    pub(super) fn from_rows(
        rows: &[MySqlRow],
        queries: &[HoldingsQuery],
        people: &Arc<People>,
    ) -> Result<HashMap<TemplateId, Self>> {
        let blank = |query: &HoldingsQuery| {
            let holdings = Self::new(Stock { total: 0, issued: 0 }, 0, query.holders);
            (query.template, holdings.with_persons(query.holders, people))
        };
        let mut all_holdings: HashMap<TemplateId, Self> = queries.iter().map(blank).collect();
        for row in rows {
            let Some(holdings) = all_holdings.get_mut(&TemplateId(row.number("id")?)) else {
                continue;
            };
            let count = |column| row.number::<u32>(column);
            match row.text("kind")? {
                "stock" => {
                    holdings.stock = Stock { total: count("total")?, issued: count("issued")? };
                    holdings.per_person = count("per_person")?;
                    holdings.is_addressed = count("is_addressed")? > 0;
                }
                "holder" => {
                    if let Some(ticket) =
                        row.try_get_unchecked::<Option<&[u8]>, _>("used_ticket")?
                    {
                        let ticket = ticket.try_into().map_err(Error::failed)?;
                        holdings.used_tickets.insert(ticket, row.number("coupon_id")?);
                    }
                    let coupons = HolderCounts {
                        held: count("held")?,
                        last_ordinal: count("last_ordinal")?,
                        has_one_from_this_list: count("from_this_list")? > 0,
                    };
                    let wallet = Some(row.number::<AccountId>("wallet")?);
                    holdings.count(&row.holder("name")?, wallet, coupons, count("grabbed")?);
                }
                _ => {}
            }
        }
        // Every template allows at least one coupon a person, so a limit of 0 means it was not
        // found.
        all_holdings.retain(|_, holdings| holdings.per_person > 0);
        Ok(all_holdings)
    }

    /// Makes holdings in which these holders have nothing, and no ticket is used.
    pub(super) fn new(stock: Stock, per_person: u32, holders: &[Holder]) -> Self {
        let holder_counts =
            holders.iter().map(|holder| (holder.clone(), HolderCounts::default())).collect();
        let (used_tickets, people) = (HashMap::new(), Arc::default());
        Self { stock, per_person, is_addressed: false, holder_counts, used_tickets, people }
    }

    /// Adds blank counts for the holders' persons, and for the names under which they would win.
    pub(super) fn with_persons(mut self, holders: &[Holder], people: &Arc<People>) -> Self {
        for holder in holders {
            let winner = holder.account().map(|account| people.holder_for(account));
            for name in winner.iter().chain([people.person(holder)]).filter(|it| *it != holder) {
                self.holder_counts.entry(name.clone()).or_default();
            }
        }
        Self { people: people.clone(), ..self }
    }

    /// Counts a holder's `coupons` for whoever owns them, and those that were `grabbed` for the
    /// holder's siblings too.
    pub(super) fn count(
        &mut self,
        holder: &Holder,
        wallet: Option<AccountId>,
        coupons: HolderCounts,
        grabbed: u32,
    ) {
        if let Some(counts) = self.holder_counts.get_mut(holder) {
            counts.last_ordinal = counts.last_ordinal.max(coupons.last_ordinal);
        }
        let former = self.people.former_owner(holder, wallet);
        for owner in former.iter().chain([self.people.person(holder)]) {
            if let Some(counts) = self.holder_counts.get_mut(owner) {
                counts.held += coupons.held;
                counts.has_one_from_this_list |= coupons.has_one_from_this_list;
            }
        }
        for sibling in self.people.siblings(holder) {
            if former.as_ref() != Some(sibling)
                && let Some(counts) = self.holder_counts.get_mut(sibling)
            {
                counts.held += grabbed;
            }
        }
    }

    /// Returns a holder's counts, which are zero if the holder was not looked up.
    pub fn counts_of(&self, holder: &Holder) -> HolderCounts {
        self.holder_counts.get(holder).copied().unwrap_or_default()
    }

    /// Returns how many coupons count against the limit of a holder's person.
    pub fn count_against(&self, holder: &Holder) -> u32 {
        self.counts_of(self.people.person(holder)).held
    }
}
