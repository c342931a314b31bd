//! Reads what decides a batch of orders: an offer's stock, and what each buyer already has.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{
    id::AccountId,
    sale::{Offer, Sale},
};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::{
    identity::{links, people::People},
    stock::{Availability, TicketId},
};

/// Reads the offer's remaining stock, the allowances of `accounts` and which of `tickets` have
/// already won. If any of the accounts is linked, it reads again with their guests and siblings.
pub async fn availability(
    conn: &mut Conn,
    (sale, offer): (&Sale, &Offer),
    accounts: &[AccountId],
    tickets: &[TicketId],
) -> Result<Availability> {
    let first = links::select(accounts).followed_by(select(sale, offer, accounts, tickets));
    let (mut rows, mut people) = (first.fetch(conn).await?, Arc::<People>::default());
    let linked = Vec::from_iter(links::found_in(&rows)?);
    if !linked.is_empty() {
        people = Arc::new(People::of_shoppers(conn, sale.shop, &linked).await?);
        let mut buyers = people.accounts();
        buyers.extend_from_slice(accounts);
        rows = select(sale, offer, &buyers, tickets).fetch(conn).await?;
    }
    from_rows(&rows, (sale, offer), accounts, people)
}

/// Builds one statement, so that the stock, the tickets and the orders are from the same moment.
fn select(sale: &Sale, offer: &Offer, buyers: &[AccountId], tickets: &[TicketId]) -> Sql {
    Sql::new("SELECT 'stock' AS kind, x'' AS ticket, 0 AS id, total - issued AS remaining, \
        0 AS units_of_offer, 0 AS units_of_sale FROM stock WHERE id = ")
        .value(offer.id.0)
        .then(" UNION ALL SELECT 'ticket', ticket, id, 0, 0, 0 FROM orders FORCE INDEX (by_ticket) WHERE ticket")
        .among(tickets)
        .then(" UNION ALL SELECT 'buyer', x'', account_id, 0, SUM(quantity * (offer_id")
        .among(sale.sizes(offer.id).iter().map(|size| size.id.0))
        .then(")), SUM(quantity) FROM orders FORCE INDEX (by_buyer) WHERE state IN ('unpaid', 'paid') AND sale_id = ")
        .value(sale.id.0)
        .then(" AND account_id")
        .among(buyers.iter().map(|account| account.0))
        .then(" GROUP BY account_id")
}

fn from_rows(
    rows: &[MySqlRow],
    (sale, offer): (&Sale, &Offer),
    accounts: &[AccountId],
    people: Arc<People>,
) -> Result<Availability> {
    // The units that count against each person: of this product in any size, and of the whole sale.
    let mut units: HashMap<AccountId, (u32, u32)> =
        accounts.iter().map(|account| (people.account(*account), (0, 0))).collect();
    let (mut remaining, mut used_tickets) = (0, HashMap::new());
    for row in rows {
        match row.text("kind")? {
            "stock" => remaining = row.number::<u32>("remaining")?,
            "ticket" => {
                let ticket: TicketId =
                    row.try_get::<&[u8], _>("ticket")?.try_into().map_err(Error::failed)?;
                used_tickets.insert(ticket, row.number::<u64>("id")?);
            }
            _ => {
                for limited in people.accounts_limited_by(row.number("id")?) {
                    let Some((of_offer, of_sale)) = units.get_mut(&limited) else { continue };
                    *of_offer += row.number::<u32>("units_of_offer")?;
                    *of_sale += row.number::<u32>("units_of_sale")?;
                }
            }
        }
    }
    let left =
        |(account, (of_offer, of_sale))| (account, allowance(sale, offer, of_offer, of_sale));
    let allowances = units.into_iter().map(left).collect();
    Ok(Availability { remaining, allowances, used_tickets, people })
}

/// Returns how many more units of an offer a person may have, given those that count against them:
/// of its product in any size, and of the whole sale.
pub(super) fn allowance(sale: &Sale, offer: &Offer, of_offer: u32, of_sale: u32) -> u32 {
    // A draw gives one mailbox one prize, whatever the limit, even if it holds several entries.
    let most = if sale.is_draw() { u32::from(of_offer == 0) } else { u32::MAX };
    sale.allowance(offer, of_offer, of_sale).min(most)
}
