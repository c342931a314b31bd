//! Reads a batch's stock, used tickets and holders' counts from MySQL, all as of one moment.

use std::collections::HashMap;

use anyhow::anyhow;
use dibs_domain::{
    claim::{HolderCounts, Stock},
    holder::Holder,
    id::{CouponId, DistributionId, TemplateId},
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::stock::TicketId;

/// What to look up besides the stock and the holders' counts.
#[derive(Clone, Copy)]
pub enum ExtraLookup<'a> {
    /// Shoppers are claiming with these tickets, some of which may already have won.
    Tickets(&'a [TicketId]),
    /// A distribution is delivering its list, and may already have reached some of the holders.
    Distribution(DistributionId),
    /// The shop is issuing directly, or the caller needs nothing more looked up.
    Nothing,
}

/// A template's stock, and what one batch's holders and tickets already have of it.
pub struct Holdings {
    pub stock: Stock,
    /// The most coupons that one holder may have.
    pub per_person: u32,
    /// The counts of every holder that was asked about. An account's counts include the coupons
    /// that its verified addresses hold.
    pub holder_counts: HashMap<Holder, HolderCounts>,
    /// The batch's tickets that have already won, each with its coupon.
    pub used_tickets: HashMap<TicketId, CouponId>,
}

/// What to look up for one template.
#[derive(Clone, Copy)]
pub struct HoldingsQuery<'a> {
    pub template: TemplateId,
    pub holders: &'a [Holder],
    pub extra: ExtraLookup<'a>,
}

impl Holdings {
    /// Reads the holdings for each query, without locking. A template that does not exist is left
    /// out.
    pub async fn read(
        conn: &mut Conn,
        queries: &[HoldingsQuery<'_>],
    ) -> Result<HashMap<TemplateId, Self>> {
        Self::from_rows(&Self::select(queries).fetch(conn).await?, queries)
    }

    /// Builds the statement whose rows [`Self::from_rows`] reads. A row's `kind` is `stock` for a
    /// template, `ticket` for a used ticket, `holder` for a holder's own coupons, or `address` for
    /// those that an account holds under its verified addresses.
    ///
    /// It must be one statement. With several, the tickets could be from before a win and the stock
    /// from after it, and the winner would be told "sold out".
    pub(super) fn select(queries: &[HoldingsQuery]) -> Sql {
        let (mut tickets, mut distribution_id) = (Vec::<&TicketId>::new(), 0);
        for query in queries {
            match query.extra {
                ExtraLookup::Tickets(more) => tickets.extend(more),
                ExtraLookup::Distribution(id) => distribution_id = id.0,
                ExtraLookup::Nothing => {}
            }
        }
        let templates = || queries.iter().map(|query| query.template.0);
        // Each kind of row fills its own columns, and leaves zeros in the others.
        let mut sql = Sql::new(
            "SELECT 'stock' AS kind, id, x'' AS name, total, issued, per_person, \
             0 AS coupon_id, 0 AS held, 0 AS last_ordinal, 0 AS from_this_list ",
        )
        .then("FROM stock JOIN templates USING (id) WHERE id")
        .among(templates());
        if !tickets.is_empty() {
            sql = sql
                .then(" UNION ALL SELECT 'ticket', template_id, ticket, 0, 0, 0, id, 0, 0, 0 ")
                .then("FROM coupons FORCE INDEX (by_ticket) WHERE ticket")
                .among(tickets);
        }
        sql = sql
            .then(" UNION ALL SELECT 'holder', template_id, holder, 0, 0, 0, 0, SUM(state <> 'revoked'), ")
            .then("MAX(ordinal), SUM(distribution_id <=> ")
            .value(distribution_id)
            .then(") FROM coupons FORCE INDEX (by_holder) WHERE FALSE");
        for query in queries {
            sql = sql.then(" OR template_id = ").value(query.template.0);
            sql = sql.then(" AND holder").among(query.holders.iter().map(Holder::to_string));
        }
        let accounts = queries.iter().flat_map(|query| query.holders).filter_map(Holder::account);
        sql.then(
            " GROUP BY holder, template_id \
             UNION ALL SELECT 'address', stock.id, CONCAT('account:', account_id), \
             0, 0, 0, 0, SUM(state <> 'revoked'), 0, SUM(distribution_id <=> ",
        )
        .value(distribution_id)
        .then(
            ") FROM stock STRAIGHT_JOIN verified_emails FORCE INDEX (by_account) \
             STRAIGHT_JOIN coupons FORCE INDEX (by_holder) \
             ON holder = CONCAT('email:', email) AND template_id = stock.id \
             WHERE is_addressed AND stock.id",
        )
        .among(templates())
        .then(" AND account_id")
        .among(accounts.map(|account| account.0))
        .then(" GROUP BY stock.id, account_id")
    }

    /// Builds the holdings from the rows of [`Self::select`]. It skips the rows of other statements
    /// that shared the round trip.
    pub(super) fn from_rows(
        rows: &[MySqlRow],
        queries: &[HoldingsQuery],
    ) -> Result<HashMap<TemplateId, Self>> {
        let blank = |query: &HoldingsQuery| {
            (query.template, Self::new(Stock { total: 0, issued: 0 }, 0, query.holders))
        };
        let mut all_holdings = HashMap::from_iter(queries.iter().map(blank));
        for row in rows {
            let Some(holdings) = all_holdings.get_mut(&TemplateId(row.number("id")?)) else {
                continue;
            };
            let count = |column| row.number::<u32>(column);
            match row.text("kind")? {
                "stock" => {
                    holdings.stock = Stock { total: count("total")?, issued: count("issued")? };
                    holdings.per_person = count("per_person")?;
                }
                "ticket" => {
                    let ticket =
                        row.try_get::<&[u8], _>("name")?.try_into().map_err(Error::failed)?;
                    holdings.used_tickets.insert(ticket, row.number("coupon_id")?);
                }
                "holder" | "address" => {
                    let holder =
                        Holder::try_from(row.text("name")?.to_owned()).map_err(|e| anyhow!(e))?;
                    let Some(counts) = holdings.holder_counts.get_mut(&holder) else { continue };
                    counts.held += count("held")?;
                    counts.last_ordinal += count("last_ordinal")?;
                    counts.has_one_from_this_list |= count("from_this_list")? > 0;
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
        Self { stock, per_person, holder_counts, used_tickets: HashMap::new() }
    }

    /// Returns a holder's counts, which are zero if the holder was not looked up.
    pub fn counts_of(&self, holder: &Holder) -> HolderCounts {
        self.holder_counts.get(holder).copied().unwrap_or_default()
    }
}
