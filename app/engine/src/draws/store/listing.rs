//! The SQL for a shop's list of a raffle's entrants. No page reads more than a bounded number of
//! rows, however many entries there are.

use dibs_domain::{
    id::{ClaimableId, EntryId, OfferId, ShopId, StockId, TemplateId},
    text,
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn},
    scan::MAX_SCANNED,
    sql::Sql,
};
use sqlx::mysql::MySqlRow;

use super::entries::{self, Entry};
use crate::{
    columns::ACCOUNT_NAME,
    draws::{entrant::EntrantFilter, raffle::Raffle},
};

/// The most entries that one page of flagged entrants tests.
const MAX_TESTED: u32 = 10_000;
/// The condition for an entry `e` that shares its network, or whose account may share a mailbox.
const MAY_BE_FLAGGED: &str = " WHERE (SELECT 1 FROM entry_networks own STRAIGHT_JOIN entry_networks other \
    FORCE INDEX (by_network) ON other.network = own.network AND other.entry_id <> own.entry_id \
    WHERE own.entry_id = e.id LIMIT 1) IS NOT NULL \
    OR (SELECT 1 FROM linked_accounts l WHERE l.account_id = e.account_id) IS NOT NULL";

/// Holds an entry with what is stored beside it.
pub struct StoredEntrant {
    pub entry: Entry,
    pub name: String,
    pub network: Option<u64>,
}

/// Returns the offer that has this id, or else the drop that may have it.
pub(in crate::draws) async fn claimable(conn: &mut Conn, id: StockId) -> Result<ClaimableId> {
    let offer = sqlx::query("SELECT 1 FROM offers WHERE id = ?").bind(id.0);
    Ok(match offer.fetch_optional(conn).await? {
        Some(_) => ClaimableId::Offer(OfferId(id.0)),
        None => ClaimableId::Drop(TemplateId(id.0)),
    })
}

/// Returns a page of the ids that may pass the filter, highest first. A page of flagged ones may be
/// short or empty, and still have another after it.
pub(in crate::draws) async fn ids(
    conn: &mut Conn,
    shop: ShopId,
    raffle: &Raffle,
    filter: &EntrantFilter,
    page: Page,
) -> Result<Paged<EntryId>> {
    let mut edge = None;
    let source = match filter {
        EntrantFilter::All => newest(raffle, page, page.rows()),
        EntrantFilter::Flagged => {
            let tested = (MAX_SCANNED / raffle.draws.len() as u32).min(MAX_TESTED);
            let window = Sql::new("(").part(&newest(raffle, page, tested)).then(") AS e");
            let last = Sql::new("SELECT id FROM ").part(&window);
            let last = last.then(" ORDER BY id DESC LIMIT 1 OFFSET ").value(tested - 1);
            edge =
                last.fetch(conn).await?.first().map(|row| row.number::<u64>("id")).transpose()?;
            // Bounding by id makes both reads cover the same range, even if entries arrive between
            // them.
            let all = Sql::new("SELECT id FROM (").part(&since(raffle, page, edge.unwrap_or(0)));
            all.then(") AS e").then(MAY_BE_FLAGGED)
        }
        EntrantFilter::Excluded => Sql::new(
            "SELECT entry_id AS id FROM exclusions FORCE INDEX (by_raffle) WHERE raffle_id = ",
        )
        .value(raffle.id())
        .part(&page_of_ids(page)),
        EntrantFilter::Network(network) => Sql::new(
            "SELECT entry_id AS id FROM entry_networks FORCE INDEX (by_network) WHERE network = ",
        )
        .value(*network)
        .part(&page_of_ids(page)),
        EntrantFilter::Named(name) => named(conn, shop, raffle, name).await?,
    };
    let select = Sql::new("SELECT id FROM (").part(&source).then(") AS listed WHERE id < ");
    let select = select.value(page.below()).then(" ORDER BY id DESC LIMIT ").value(page.rows());
    let read = |row: &MySqlRow| row.number::<EntryId>("id");
    let found = page.read(&select.fetch(conn).await?, read, |id| id.0)?;
    Ok(Paged { next: found.next.or(edge), items: found.items })
}

/// Reads those of these entries that are in the raffle, highest id first.
pub(in crate::draws) async fn by_ids(
    conn: &mut Conn,
    raffle: &Raffle,
    ids: &[EntryId],
) -> Result<Vec<StoredEntrant>> {
    let select = Sql::new("SELECT e.*, n.network, ")
        .then(ACCOUNT_NAME)
        .then(" AS name FROM entries e FORCE INDEX (PRIMARY) STRAIGHT_JOIN accounts ON accounts.id = e.account_id")
        .then(" LEFT JOIN entry_networks n ON n.entry_id = e.id WHERE e.draw_id")
        .among(raffle.draws.iter().map(|id| id.0))
        .then(" AND e.id")
        .among(ids.iter().map(|id| id.0))
        .then(" ORDER BY e.id DESC");
    let read = |row: &MySqlRow| -> Result<StoredEntrant> {
        Ok(StoredEntrant {
            entry: entries::from_row(row)?,
            name: row.text("name")?.to_owned(),
            network: row.maybe_id("network", u64::from)?,
        })
    };
    select.fetch(conn).await?.iter().map(read).collect()
}

/// Selects the `count` highest entries below the page's cursor, taking no more from any one size.
fn newest(raffle: &Raffle, page: Page, count: u32) -> Sql {
    let highest = Sql::new(" ORDER BY id DESC LIMIT ").value(count);
    let sizes = of_each_size(raffle, page, &highest);
    Sql::new("SELECT * FROM (").part(&sizes).then(") AS sizes").part(&highest)
}

/// Selects the entries below the page's cursor, down to the id `lowest`.
fn since(raffle: &Raffle, page: Page, lowest: u64) -> Sql {
    of_each_size(raffle, page, &Sql::new(" AND id >= ").value(lowest))
}

/// Joins a select for each of the raffle's draws, each of which ends with `tail`.
fn of_each_size(raffle: &Raffle, page: Page, tail: &Sql) -> Sql {
    let add = |all: Sql, (index, draw): (usize, &StockId)| {
        all.then(if index == 0 { "" } else { " UNION ALL " })
            .then("SELECT * FROM (SELECT id, account_id FROM entries FORCE INDEX (PRIMARY) WHERE draw_id = ")
            .value(draw.0)
            .then(" AND id < ")
            .value(page.below())
            .part(tail)
            .then(") AS one_size")
    };
    raffle.draws.iter().enumerate().fold(Sql::new(""), add)
}

fn page_of_ids(page: Page) -> Sql {
    let below = Sql::new(" AND entry_id < ").value(page.below());
    below.then(" ORDER BY entry_id DESC LIMIT ").value(page.rows())
}

/// Selects the entry that has this number, and those of the accounts that may go by this name.
async fn named(conn: &mut Conn, shop: ShopId, raffle: &Raffle, name: &str) -> Result<Sql> {
    let plain = text::plain(name).to_lowercase();
    let select = Sql::new("SELECT id FROM accounts WHERE username = ")
        .value(&plain)
        .then(" UNION ALL SELECT account_id FROM verified_emails WHERE email = ")
        .value(&plain)
        .then(" UNION ALL SELECT account_id FROM verified_phones WHERE phone = ")
        .value(&plain)
        .then(" UNION ALL SELECT account_id FROM shop_customers WHERE shop_id = ")
        .value(shop.0)
        .then(" AND customer = ")
        .value(name);
    let rows = select.fetch(conn).await?;
    let accounts: Vec<u64> = rows.iter().map(|row| row.number("id")).collect::<Result<_>>()?;
    let draws = Sql::new(" WHERE draw_id").among(raffle.draws.iter().map(|id| id.0));
    Ok(Sql::new("SELECT id FROM entries FORCE INDEX (by_account)")
        .part(&draws)
        .then(" AND account_id")
        .among(accounts)
        .then(" UNION SELECT id FROM entries FORCE INDEX (PRIMARY)")
        .part(&draws)
        .then(" AND id")
        .among(plain.parse::<u64>().ok()))
}
