//! A merchant's work on products.

use dibs_domain::{
    claim::Stock,
    id::{PictureId, ProductId},
    product::{MovementKind, Product, ProductInput},
    reference,
    refusal::{At, Code, Reason},
    spec::MAX_STOCK,
    staff::Power,
    text,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use crate::owners::stock::movements::Movement;
use crate::{
    Engine, Event, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::{
        db::Conn,
        files::{self, Download},
        idempotency, pictures,
    },
    owners::{
        activity, products, public_ids,
        stock::{self, movements, shelves::Shelves},
    },
};

const PICTURE_PIXELS: u32 = 1_000;

pub type Stocked = (Product, Stock);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProductChange {
    pub name: Option<String>,
    pub price: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub quantity: i64,
    /// Kept with the movement.
    pub note: Option<String>,
}

pub async fn create(
    engine: &Engine,
    auth: &ManagerAuth,
    input: &ProductInput,
    key: Option<&str>,
) -> Result<Stocked> {
    let (shop, [id, entry]) = (auth.shop().id, engine.ids.array().await?);
    let (product, quantity) = Product::new(ProductId(id), shop, input)?;
    let mut tx = engine.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, input, id).await? {
        return products::get(&mut tx, ProductId(first)).await;
    }
    products::insert(&mut tx, &product).await?;
    stock::insert(&mut tx, product.id, 0).await?;
    let stock = move_stock(&mut tx, product.id, MovementKind::Restock, quantity, "").await?;
    activity::record(
        &mut tx,
        entry,
        auth,
        None,
        Event::ProductAdded { name: product.name.clone() },
    )?;
    public_ids::record(&mut tx, &[id]).await?;
    tx.commit().await.map(|()| (product, stock))
}

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: ProductId) -> Result<Stocked> {
    let found = products::get(&mut *engine.db.conn().await?, id).await?;
    if found.0.shop == auth.shop().id { Ok(found) } else { Err(Code::NotFound.into()) }
}

pub async fn by_sku(engine: &Engine, auth: &StaffAuth, sku: &str) -> Result<Stocked> {
    auth.require(Power::Checkout)?;
    Ok(products::by_skus(&mut *engine.db.conn().await?, auth.shop().id, &[sku.trim()])
        .await?
        .pop()
        .ok_or(Code::NotFound)?)
}

pub async fn list(
    engine: &Engine,
    auth: &ManagerAuth,
    search: &str,
    page: Page,
) -> Result<Paged<Stocked>> {
    products::of_shop(&mut *engine.db.conn().await?, auth.shop().id, search.trim(), page).await
}

pub async fn history(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    page: Page,
) -> Result<Paged<Movement>> {
    get(engine, auth, id).await?;
    engine.report(|mut conn| async move { movements::list(&mut conn, id, page).await }).await
}

pub async fn restock(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    by: &Adjustment,
    key: Option<&str>,
) -> Result<Stocked> {
    adjust(engine, auth, id, (MovementKind::Restock, by), key).await
}

/// For units that were lost, broken or miscounted.
pub async fn write_off(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    by: &Adjustment,
    key: Option<&str>,
) -> Result<Stocked> {
    adjust(engine, auth, id, (MovementKind::WriteOff, by), key).await
}

async fn adjust(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    (kind, by): (MovementKind, &Adjustment),
    key: Option<&str>,
) -> Result<Stocked> {
    let (Product { name, .. }, [entry]) =
        (get(engine, auth, id).await?.0, engine.ids.array().await?);
    let count = text::within(by.quantity, 1..=MAX_STOCK).at("quantity")?;
    let note = text::paragraphs(by.note.as_deref().unwrap_or_default(), reference::MAX_CHARS)
        .at("note")?;
    let mut tx = engine.db.begin().await?;
    if idempotency::earlier(&mut tx, auth.shop().id.0, key, &(id, kind, by), id.0).await?.is_none()
    {
        move_stock(&mut tx, id, kind, count, &note).await?;
        let event = if kind.is_inward() {
            Event::ProductRestocked { name, count }
        } else {
            Event::ProductWrittenOff { name, count }
        };
        activity::record(&mut tx, entry, auth, None, event)?;
    }
    let stocked = products::get(&mut tx, id).await?;
    tx.commit().await.map(|()| stocked)
}

async fn move_stock(
    tx: &mut Conn,
    id: ProductId,
    kind: MovementKind,
    quantity: u32,
    note: &str,
) -> Result<Stock> {
    let mut shelves = Shelves::default();
    let now = shelves.lock(tx, vec![id.into()]).await?;
    let stock = shelves.stock(id);
    if kind.is_inward() && quantity > MAX_STOCK - stock.total {
        return Err(Reason::StockFull { max: MAX_STOCK.into() }.at("quantity").into());
    }
    if !kind.is_inward() && quantity > stock.remaining() {
        return Err(Code::SoldOut
            .because(Reason::NotEnoughStock { count: stock.remaining().into() })
            .at("quantity")
            .into());
    }
    if quantity > 0 {
        shelves.apply(id, kind, quantity, note);
    }
    shelves.write(tx, now);
    Ok(shelves.stock(id))
}

/// A sale that is already published keeps the old price that it shows.
pub async fn edit(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    change: &ProductChange,
) -> Result<Stocked> {
    rewrite(engine, auth, id, |product| {
        let name = change.name.clone().unwrap_or_else(|| product.name.clone());
        Ok(product.describe(&name, change.price.unwrap_or(product.price))?)
    })
    .await
}

pub async fn set_picture(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    uploaded: Vec<u8>,
) -> Result<Stocked> {
    get(engine, auth, id).await?;
    // A picture's address is public, and has the product's id in it.
    public_ids::wait_until_known().await;
    let [picture] = engine.ids.array().await?;
    pictures::store(&engine.db, picture, uploaded, PICTURE_PIXELS).await?;
    rewrite(engine, auth, id, |product| {
        product.picture = Some(PictureId(picture));
        Ok(())
    })
    .await
}

/// A JPEG, for anyone who knows both ids.
pub async fn picture(engine: &Engine, id: ProductId, picture: PictureId) -> Result<Download> {
    public_ids::require(engine, id.0).await?;
    let current = products::get(&mut *engine.db.conn().await?, id).await?.0.picture;
    files::open(&engine.db, current.filter(|current| *current == picture).ok_or(Code::NotFound)?.0)
        .await
}

async fn rewrite(
    engine: &Engine,
    auth: &ManagerAuth,
    id: ProductId,
    change: impl FnOnce(&mut Product) -> Result<()> + Send,
) -> Result<Stocked> {
    get(engine, auth, id).await?;
    let ([entry], mut tx) = (engine.ids.array().await?, engine.db.begin().await?);
    let (mut product, stock) = products::lock(&mut tx, id).await?;
    let old_picture = product.picture;
    change(&mut product)?;
    products::update(&mut tx, &product).await?;
    if let Some(new) = product.picture.filter(|new| Some(*new) != old_picture) {
        files::keep(&mut tx, new.0).await?;
        if let Some(old) = old_picture {
            files::release(&mut tx, old.0).await?;
        }
    }
    activity::record(
        &mut tx,
        entry,
        auth,
        None,
        Event::ProductEdited { name: product.name.clone() },
    )?;
    tx.commit().await.map(|()| (product, stock))
}
