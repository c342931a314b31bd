//! What MySQL knows about a batch's stock, tickets and holders, at one moment.

use std::collections::HashMap;

use anyhow::anyhow;
use dibs_domain::{
    claim::{Standing, Stock},
    holder::Holder,
    id::{CouponId, DistributionId, TemplateId},
    refusal::Code,
};
use sqlx::Row;

use crate::{
    Error, Result,
    mechanisms::{
        db::Conn,
        sql::{Columns, Sql},
    },
    owners::coupons::TicketId,
};

/// Where a batch comes from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Tickets(&'a [TicketId]),
    Distribution(DistributionId),
    /// Nothing more needs to be looked up.
    Shop,
}

pub struct Ledger {
    pub stock: Stock,
    pub per_person: u32,
    /// Every holder that was asked about. An account's includes what its verified addresses hold.
    pub standings: HashMap<Holder, Standing>,
    pub used_tickets: HashMap<TicketId, CouponId>,
}

impl Ledger {
    /// It must be one statement. Read apart, the tickets could be from before a win and the stock
    /// from after it, and the winner would be told "sold out".
    pub async fn read(
        conn: &mut Conn,
        template: TemplateId,
        holders: &[Holder],
        origin: Origin<'_>,
    ) -> Result<Self> {
        let (tickets, list) = match origin {
            Origin::Tickets(tickets) => (tickets, 0),
            Origin::Distribution(id) => (&[][..], id.0),
            Origin::Shop => (&[][..], 0),
        };
        let rows = Sql::new(
            "SELECT 'stock' AS kind, x'' AS name, total AS a, issued AS b, per_person AS c \
             FROM stock JOIN templates USING (id) WHERE id = ",
        )
        .value(template.0)
        .then(
            " UNION ALL SELECT 'ticket', ticket, id, 0, 0 \
             FROM coupons FORCE INDEX (by_ticket) WHERE ticket",
        )
        .among(tickets)
        .then(" UNION ALL SELECT 'holder', holder, SUM(state <> 'revoked'), MAX(ordinal), ")
        .then("SUM(distribution_id <=> ")
        .value(list)
        .then(") FROM coupons FORCE INDEX (by_holder) WHERE template_id = ")
        .value(template.0)
        .then(" AND holder")
        .among(holders.iter().map(Holder::to_string))
        .then(
            " GROUP BY holder \
             UNION ALL SELECT 'holder', CONCAT('account:', account_id), SUM(state <> 'revoked'), 0, \
             SUM(distribution_id <=> ",
        )
        .value(list)
        .then(
            ") FROM stock STRAIGHT_JOIN verified_emails FORCE INDEX (by_account) \
             STRAIGHT_JOIN coupons FORCE INDEX (by_holder) \
             ON holder = CONCAT('email:', email) AND template_id = stock.id \
             WHERE is_addressed AND stock.id = ",
        )
        .value(template.0)
        .then(" AND account_id")
        .among(holders.iter().filter_map(Holder::account).map(|account| account.0))
        .then(" GROUP BY account_id")
        .fetch(conn)
        .await?;

        let mut limits = None;
        let mut used_tickets = HashMap::new();
        let mut standings: HashMap<Holder, Standing> =
            holders.iter().map(|holder| (holder.clone(), Standing::default())).collect();
        for row in rows {
            let count = |column| row.number::<u32>(column);
            match row.text("kind")? {
                "stock" => {
                    limits = Some((Stock { total: count("a")?, issued: count("b")? }, count("c")?))
                }
                "ticket" => {
                    let ticket =
                        row.try_get::<&[u8], _>("name")?.try_into().map_err(Error::failed)?;
                    used_tickets.insert(ticket, row.number("a")?);
                }
                _ => {
                    let holder =
                        Holder::try_from(row.text("name")?.to_owned()).map_err(|e| anyhow!(e))?;
                    let standing = standings.entry(holder).or_default();
                    standing.held += count("a")?;
                    standing.last_ordinal += count("b")?;
                    standing.is_on_this_list |= count("c")? > 0;
                }
            }
        }
        let (stock, per_person) = limits.ok_or(Code::NotFound)?;
        Ok(Self { stock, per_person, standings, used_tickets })
    }

    pub fn standing(&self, holder: &Holder) -> Standing {
        self.standings.get(holder).copied().unwrap_or_default()
    }
}
