//! The SQL for flash sales and their offers. A sale's row is the lock for its offers' stock and its
//! orders.

mod lists;

use dibs_domain::{
    id::{OfferId, SaleId, ShopId},
    product::Product,
    refusal::Code,
    sale::{Offer, Sale, State},
};
use dibs_infra::{
    Result,
    cache::CacheKey,
    db::{Columns, Conn, Locked, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{Row, mysql::MySqlRow};

pub use self::lists::{closed, listed, names_of_copies, nearest_offer, of_shop};
use crate::{columns, goods::products};

/// Inserts a draft with its offers, or replaces one. The insert also makes the random code that the
/// sale's tickets will carry, which is unused until it is published.
async fn save_draft(tx: &mut Tx, sale: &Sale) -> Result<()> {
    sqlx::query("DELETE FROM offers WHERE sale_id = ?").bind(sale.id.0).execute(&mut **tx).await?;
    let row = (
        sale.id.0,
        sale.shop.0,
        "draft",
        &sale.name,
        sale.opens_at,
        sale.closes_at,
        sale.pay_within_seconds,
        sale.per_person,
        &sale.checkout_url,
        <&str>::from(sale.allocation),
        <&str>::from(sale.guards.who),
        sale.guards.member_list.map(|id| id.0),
        sale.guards.verified_only,
        sale.guards.proof_of_work,
        rand::random::<[u8; 16]>(),
    );
    Sql::insert(
        tx,
        "INSERT INTO flash_sales (id, shop_id, state, name, opens_at, closes_at, pay_within_seconds, \
         per_person, checkout_url, allocation, who, member_list_id, verified_only, proof_of_work, drop_code) VALUES ",
        [row],
        " ON DUPLICATE KEY UPDATE name = VALUES(name), opens_at = VALUES(opens_at), closes_at = VALUES(closes_at), \
         pay_within_seconds = VALUES(pay_within_seconds), per_person = VALUES(per_person), \
         checkout_url = VALUES(checkout_url), verified_only = VALUES(verified_only), \
         proof_of_work = VALUES(proof_of_work), allocation = VALUES(allocation), \
         who = VALUES(who), member_list_id = VALUES(member_list_id)",
    )
    .await?;
    let is_shipping = sale.delivery.is_shipping();
    sqlx::query("UPDATE flash_sales SET shipping_fee = ?, ships_to = ?, updated_at = UTC_TIMESTAMP(3) WHERE id = ?")
        .bind(is_shipping.then(|| sale.delivery.fee()))
        .bind(is_shipping.then(|| sale.delivery.countries().join(",")))
        .bind(sale.id.0)
        .execute(&mut **tx)
        .await?;
    let offers = sale.offers.iter().map(|offer| {
        (offer.id.0, sale.id.0, offer.product.id.0, offer.price, offer.stock, offer.per_person)
    });
    Sql::insert(
        tx,
        "INSERT INTO offers (id, sale_id, product_id, price, stock, per_person) VALUES ",
        offers,
        "",
    )
    .await
}

/// Saves a sale's state and invalidates its cache entries. Publishing also copies each product's
/// price to its offer, so the list price that shoppers see no longer follows the product.
pub async fn set_state(tx: &mut Tx, lock: &LockedSale, sale: &Sale) -> Result<()> {
    let id = lock.held_by(tx).id;
    tx.invalidate(SaleKey(id));
    let update = sqlx::query(
        "UPDATE flash_sales SET state = ?, was_published = was_published OR ?, updated_at = UTC_TIMESTAMP(3) WHERE id = ?",
    );
    let is_published = sale.state == State::Published;
    update.bind(<&str>::from(sale.state)).bind(is_published).bind(id.0).execute(&mut **tx).await?;
    for offer in sale.offers.iter().filter(|_| is_published) {
        let update = sqlx::query("UPDATE offers SET list_price = ? WHERE id = ?");
        update.bind(offer.product.price).bind(offer.id.0).execute(&mut **tx).await?;
    }
    Ok(())
}

/// Saves the units that have been set aside for an offer, and invalidates its sale's cache entries.
pub async fn set_offer_stock(
    tx: &mut Tx,
    lock: &LockedSale,
    id: OfferId,
    units: u32,
) -> Result<()> {
    let sale = lock.held_by(tx).id;
    let update = sqlx::query("UPDATE offers SET stock = ? WHERE id = ?");
    update.bind(units).bind(id.0).execute(&mut **tx).await?;
    note_change(tx, sale).await
}

/// Moves a sale's time of change and invalidates its cache entries, for a change that is stored
/// elsewhere. The caller holds its lock.
pub async fn note_change(tx: &mut Tx, id: SaleId) -> Result<()> {
    tx.invalidate(SaleKey(id));
    let update = sqlx::query("UPDATE flash_sales SET updated_at = UTC_TIMESTAMP(3) WHERE id = ?");
    update.bind(id.0).execute(&mut **tx).await?;
    Ok(())
}

/// Reads again how much was set aside for each offer, since a cached sale may predate a restock.
pub async fn refresh_offer_stocks(conn: &mut Conn, sale: &mut Sale) -> Result<()> {
    let select = sqlx::query_as("SELECT id, stock FROM offers WHERE sale_id = ?");
    let rows: Vec<(u64, u32)> = select.bind(sale.id.0).fetch_all(conn).await?;
    for offer in &mut sale.offers {
        offer.stock = rows.iter().find(|(id, _)| *id == offer.id.0).map_or(offer.stock, |it| it.1);
    }
    Ok(())
}

/// Invalidates the cache entries of the running sales that show any of these products.
pub async fn invalidate_offering(tx: &mut Tx, products: &[u64]) -> Result<()> {
    let select = Sql::new(
        "SELECT DISTINCT sale_id FROM offers JOIN flash_sales s ON s.id = sale_id \
         WHERE s.state = 'published' AND product_id",
    );
    for row in select.among(products).fetch(tx).await? {
        tx.invalidate(SaleKey(SaleId(row.number("sale_id")?)));
    }
    Ok(())
}

/// What was read of a sale just after its row was locked.
#[derive(Clone, Copy)]
pub struct SaleLock {
    pub id: SaleId,
    pub state: State,
    /// MySQL's time, read after the lock was taken.
    pub now: Timestamp,
    /// Whether the shop has any webhook. If not, no messages need to be queued.
    pub has_webhooks: bool,
    pub is_shop_suspended: bool,
}

/// Locks a sale's row and reads its state, in one round trip.
pub async fn lock(tx: &mut Tx, id: SaleId) -> Result<LockedSale> {
    let select = Sql::new("SELECT id INTO @locked FROM flash_sales WHERE id = ")
        .value(id.0)
        .then(
            " FOR UPDATE; SELECT state, UTC_TIMESTAMP(3) AS now, \
             EXISTS(SELECT 1 FROM webhooks WHERE shop_id = s.shop_id) AS has_webhooks, \
             (SELECT is_suspended FROM shops WHERE id = s.shop_id) AS is_suspended \
             FROM flash_sales s WHERE id = ",
        )
        .value(id.0);
    let row = select.fetch(tx).await?.pop().ok_or(Code::NotFound)?;
    let sale = SaleLock {
        id,
        state: row.word("state")?,
        now: row.time("now")?,
        has_webhooks: row.number::<u32>("has_webhooks")? > 0,
        is_shop_suspended: row.number::<u32>("is_suspended")? > 0,
    };
    Ok(Locked::new(tx, sale, LockWitness(())))
}

/// Reads a sale with its offers. The caller must check which shop it belongs to.
pub async fn get(conn: &mut Conn, id: SaleId) -> Result<Sale> {
    let select = sqlx::query("SELECT * FROM flash_sales WHERE id = ?");
    let row = select.bind(id.0).fetch_optional(&mut *conn).await?.ok_or(Code::NotFound)?;
    with_offers(conn, &row).await
}

/// Builds a sale from its `flash_sales` row, and reads its offers.
pub async fn with_offers(conn: &mut Conn, row: &MySqlRow) -> Result<Sale> {
    let id = SaleId(row.try_get("id")?);
    let select = sqlx::query(
        "SELECT p.*, o.id AS offer_id, o.price AS offer_price, list_price, stock, per_person \
         FROM offers o JOIN products p ON p.id = product_id WHERE sale_id = ? ORDER BY o.id",
    );
    let offer = |row: &MySqlRow| {
        let (product, list_price): (Product, Option<i64>) =
            (products::from_row(row)?, row.try_get("list_price")?);
        Ok(Offer {
            id: OfferId(row.try_get("offer_id")?),
            product: Product { price: list_price.unwrap_or(product.price), ..product },
            price: row.try_get("offer_price")?,
            stock: row.try_get("stock")?,
            per_person: row.try_get("per_person")?,
        })
    };
    Ok(Sale {
        id,
        shop: ShopId(row.try_get("shop_id")?),
        state: row.word("state")?,
        name: row.try_get("name")?,
        opens_at: row.time("opens_at")?,
        closes_at: row.time("closes_at")?,
        pay_within_seconds: row.try_get("pay_within_seconds")?,
        per_person: row.try_get("per_person")?,
        checkout_url: row.try_get("checkout_url")?,
        delivery: columns::delivery(row)?,
        allocation: row.word("allocation")?,
        guards: columns::guards(row)?,
        updated_at: row.maybe_time("updated_at")?,
        offers: select
            .bind(id.0)
            .fetch_all(conn)
            .await?
            .iter()
            .map(offer)
            .collect::<Result<_>>()?,
    })
}

/// Proves that a [`Locked`] value was made in this module, since no other can make this type.
pub struct LockWitness(());

/// A sale's lock, which also guards its offers' stock and its orders.
pub type LockedSale = Locked<SaleLock, LockWitness>;

/// The key of a published sale's entries in Redis and in the local cache.
#[derive(Clone, Copy)]
pub struct SaleKey(pub SaleId);

impl CacheKey for SaleKey {
    fn redis_name(&self) -> Option<String> {
        Some(format!("sale:{{{}}}", self.0))
    }
}

/// Inserts a draft, and returns its lock.
pub async fn insert_draft(tx: &mut Tx, draft: &Sale) -> Result<LockedSale> {
    save_draft(tx, draft).await?;
    lock(tx, draft.id).await
}

pub async fn replace_draft(tx: &mut Tx, lock: &LockedSale, draft: &Sale) -> Result<()> {
    assert_eq!(lock.held_by(tx).id, draft.id);
    save_draft(tx, draft).await
}
