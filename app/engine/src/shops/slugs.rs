//! Gives shops their slugs, and finds a shop by any slug that it has ever had.

use dibs_domain::{
    id::ShopId,
    refusal::{Code, Reason},
    shop::Shop,
    slug,
};
use dibs_infra::{
    Result,
    cache::InOutage,
    db::{Conn, Tx},
    locks, public_ids, unless_damaged,
};
use sha2::{Digest, Sha256};

use super::{context::ShopsContext, store};

/// The most slugs that one shop may ever have, since none is given up.
const MAX_PER_SHOP: i64 = 20;
/// A name that is taken gets the first free number up to this one, and then a random one.
const MAX_COUNTED: u32 = 9;
const MAX_RANDOM_TRIES: u32 = 20;

/// Returns the shop that a valid slug leads to. One that no shop has had costs no query.
pub async fn find(cx: &ShopsContext, slug: String) -> Result<ShopId> {
    cx.infra.require_public_id(public_id(&slug)).await?;
    let load = async {
        let found = owner(&mut *cx.infra.db.conn().await?, &slug).await?;
        Ok(found.ok_or(Code::NotFound)?)
    };
    cx.caches.slugs.get_or(InOutage::ServeStale, slug.clone(), load).await
}

/// Reserves a free slug made from the shop's name. The caller must record its [`public_id`].
pub async fn reserve_suggested(tx: &mut Tx, shop: &Shop) -> Result<String> {
    lock(tx).await?;
    for attempt in 1..=MAX_COUNTED + MAX_RANDOM_TRIES {
        let number = if attempt <= MAX_COUNTED { attempt } else { rand::random_range(10..100_000) };
        let slug = slug::for_shop(&shop.name, number);
        if owner(tx, &slug).await?.is_none() {
            return insert(tx, shop.id, &slug).await.map(|()| slug);
        }
    }
    Err(Code::Busy.into())
}

/// Reserves a slug that a merchant chose. Returns true if it is new, in which case the caller must
/// record its [`public_id`].
pub async fn reserve(tx: &mut Tx, shop: ShopId, slug: &str) -> Result<bool> {
    lock(tx).await?;
    match owner(tx, slug).await? {
        Some(owner) if owner == shop => return Ok(false),
        Some(_) => return Err(Code::Conflict.because(Reason::SlugTaken).at("slug").into()),
        None => {}
    }
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM shop_slugs WHERE shop_id = ?");
    let count: i64 = count.bind(shop.0).fetch_one(&mut **tx).await?;
    if count >= MAX_PER_SHOP {
        return Err(Reason::TooManySlugs { max: MAX_PER_SHOP }.at("slug").into());
    }
    insert(tx, shop, slug).await.map(|()| true)
}

/// Gives a slug to each shop that an earlier release opened, the oldest first.
pub async fn give_missing(cx: &ShopsContext) -> Result<()> {
    let select = sqlx::query_scalar("SELECT id FROM shops WHERE slug = '' ORDER BY id");
    let ids: Vec<u64> = select.fetch_all(&mut *cx.infra.db.conn().await?).await?;
    for &id in &ids {
        let mut tx = cx.infra.db.begin().await?;
        let locked = unless_damaged(id, store::lock(&mut tx, ShopId(id)).await)?;
        // Another node may be starting too.
        if let Some(mut shop) = locked.filter(|shop| shop.slug == id.to_string()) {
            let slug = reserve_suggested(&mut tx, &shop).await?;
            shop.slug = slug;
            store::save(&mut tx, &shop).await?;
            public_ids::record(&mut tx, &[public_id(&shop.slug)]).await?;
            tx.commit().await?;
        }
    }
    if !ids.is_empty() {
        public_ids::wait_until_known().await;
    }
    Ok(())
}

/// Returns the number that stands for a slug among the public ids. It is stored, so it must never
/// change. Its top bit is set, which no real id's is.
pub fn public_id(slug: &str) -> u64 {
    let hash = Sha256::digest(slug);
    hash[..8].iter().fold(0, |number: u64, byte| (number << 8) | u64::from(*byte)) | (1 << 63)
}

async fn lock(tx: &mut Tx) -> Result<()> {
    locks::take(tx, "shop slugs", 0).await
}

async fn owner(conn: &mut Conn, slug: &str) -> Result<Option<ShopId>> {
    let select = sqlx::query_scalar("SELECT shop_id FROM shop_slugs WHERE slug = ?");
    Ok(select.bind(slug).fetch_optional(conn).await?.map(ShopId))
}

async fn insert(tx: &mut Tx, shop: ShopId, slug: &str) -> Result<()> {
    let insert = sqlx::query("INSERT INTO shop_slugs (slug, shop_id) VALUES (?, ?)");
    insert.bind(slug).bind(shop.0).execute(&mut **tx).await?;
    Ok(())
}
