//! Makes short links, and finds what they lead to.

use std::{collections::HashSet, sync::Arc};

use dibs_domain::{
    id::{LinkTarget, ShopId},
    refusal::Code,
};
use dibs_infra::{Result, boxed, cache::InOutage, locks};

use super::{
    context::ShortLinksContext,
    store::{self, Link},
};

/// How many of a shop's newest links are cached together.
const RECENT_LINKS: u32 = 200;
/// The slug of an offer whose name has no letter or digit.
const UNNAMED: &str = "offer";

/// Returns the slug of one of the shop's published offers, making it from `name` the first time.
/// Offers with one name are told apart by a number: `lunch`, `lunch-2`.
#[boxed]
pub async fn slug(
    cx: &ShortLinksContext,
    shop: ShopId,
    target: LinkTarget,
    name: &str,
) -> Result<String> {
    if let Some(slug) = store::slug_of(&mut *cx.infra.db.conn().await?, target).await? {
        return Ok(slug);
    }
    let mut tx = cx.infra.db.begin().await?;
    locks::take(&mut tx, "links", shop.0).await?;
    if let Some(slug) = store::slug_of(&mut tx, target).await? {
        return Ok(slug);
    }
    let suggested = dibs_domain::slug::suggest(name);
    let stem = if suggested.is_empty() { UNNAMED } else { &suggested };
    let similar = store::starting_with(&mut tx, shop, stem).await?;
    let taken: HashSet<String> = similar.into_iter().map(|link| link.slug).collect();
    let (mut slug, mut number) = (stem.to_owned(), 1);
    while taken.contains(&slug) {
        number += 1;
        slug = format!("{stem}-{number}");
    }
    let link = Link { slug, target };
    store::insert(&mut tx, shop, &link).await?;
    tx.commit().await?;
    Ok(link.slug)
}

/// Returns an offer's slug from the cache, if it has one and is among the shop's newest.
#[boxed]
pub async fn recent_slug(
    cx: &ShortLinksContext,
    shop: ShopId,
    target: LinkTarget,
) -> Result<Option<String>> {
    let recent = recent(cx, shop, InOutage::ServeStale).await?;
    Ok(recent.iter().find(|link| link.target == target).map(|link| link.slug.clone()))
}

/// Returns what a slug leads to, in any letter case, since people copy links from paper.
#[boxed]
pub async fn find(cx: &ShortLinksContext, shop: ShopId, typed: &str) -> Result<LinkTarget> {
    let slug = typed.to_ascii_lowercase();
    // A stale list may lack the newest links, so only a fresh one proves that a slug is unknown.
    for in_outage in [InOutage::ServeStale, InOutage::Fail] {
        let recent = recent(cx, shop, in_outage).await?;
        if let Some(link) = recent.iter().find(|link| link.slug == slug) {
            return Ok(link.target);
        }
        if recent.len() == RECENT_LINKS as usize {
            return older(cx, shop, slug).await;
        }
    }
    Err(Code::NotFound.into())
}

async fn older(cx: &ShortLinksContext, shop: ShopId, slug: String) -> Result<LinkTarget> {
    let load = async { store::target_of(&mut *cx.infra.db.conn().await?, shop, &slug).await };
    cx.caches.older.get_or(InOutage::ServeStale, (shop, slug.clone()), load).await
}

async fn recent(cx: &ShortLinksContext, shop: ShopId, in_outage: InOutage) -> Result<Arc<[Link]>> {
    let load = async {
        Ok(store::recent(&mut *cx.infra.db.conn().await?, shop, RECENT_LINKS).await?.into())
    };
    cx.caches.recent.get_or(in_outage, shop, load).await
}
