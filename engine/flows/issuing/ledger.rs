//! What MySQL knows about a batch's stock, tickets and holders, at one moment.

use std::collections::HashMap;

use anyhow::anyhow;
use dibs_domain::{
    claim::{Standing, Stock},
    holder::Holder,
    id::{CouponId, TemplateId},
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

pub struct Ledger {
    pub stock: Stock,
    pub per_person: u32,
    /// Every holder that was asked about.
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
        tickets: &[TicketId],
    ) -> Result<Self> {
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
        .then(
            " UNION ALL SELECT 'holder', holder, SUM(state <> 'revoked'), MAX(ordinal), 0 \
             FROM coupons FORCE INDEX (by_holder) WHERE template_id = ",
        )
        .value(template.0)
        .then(" AND holder")
        .among(holders.iter().map(Holder::to_string))
        .then(" GROUP BY holder")
        .fetch(conn)
        .await?;

        let mut limits = None;
        let mut used_tickets = HashMap::new();
        let mut standings: HashMap<Holder, Standing> =
            holders.iter().map(|holder| (holder.clone(), Standing::default())).collect();
        for row in rows {
            // A union of integers and sums is a decimal, which arrives as text.
            let count = |column| row.text(column)?.parse::<u32>().map_err(Error::failed);
            match row.text("kind")? {
                "stock" => limits = Some((Stock { total: count("a")?, issued: count("b")? }, count("c")?)),
                "ticket" => {
                    let ticket = row.try_get::<&[u8], _>("name")?.try_into().map_err(Error::failed)?;
                    used_tickets.insert(ticket, row.text("a")?.parse().map_err(Error::failed)?);
                }
                _ => {
                    let holder = Holder::try_from(row.text("name")?.to_owned()).map_err(|e| anyhow!(e))?;
                    standings.insert(holder, Standing { held: count("a")?, last_ordinal: count("b")? });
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
