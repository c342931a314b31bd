//! How a shop shows itself to shoppers: its name, colour and logo.

use std::sync::Arc;

use dibs_domain::{
    colour::Colour,
    id::{PictureId, ShopId},
    name,
    refusal::At,
    shop::{MAX_NAME_CHARS, Shop},
    text,
};
use dibs_infra::{Result, boxed, files::Download, pictures};
use serde::{Deserialize, Serialize};

use super::{
    activity::{self, Event},
    auth::ManagerAuth,
    cache,
    context::ShopsContext,
    store,
};
use crate::versions;

const LOGO_PIXELS: u32 = 400;

#[derive(Clone, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub name: String,
    /// Such as `#c2330f`.
    pub colour: Option<String>,
}

impl Look {
    pub fn of(shop: &Shop) -> Self {
        Self { name: shop.name.clone(), colour: shop.colour.map(|colour| colour.to_string()) }
    }

    pub fn version(&self) -> String {
        versions::of(self)
    }
}

/// Returns a shop for its public page, unless it is suspended. In an outage it may be stale.
#[boxed]
pub async fn get(cx: &ShopsContext, id: ShopId) -> Result<Arc<Shop>> {
    cx.infra.require_public_id(id.0).await?;
    cache::for_display(cx, id).await
}

/// Opens a shop's logo for download, if `picture` is still its current logo.
#[boxed]
pub async fn logo(cx: &ShopsContext, id: ShopId, picture: PictureId) -> Result<Download> {
    cx.infra.require_public_id(id.0).await?;
    let current = store::fresh(&mut *cx.infra.db.conn().await?, id).await?.logo;
    pictures::open(&cx.infra, current, picture).await
}

/// Sets a shop's name and colour. `rewrite` gets the current ones under the shop's lock, and returns
/// the new ones. `version` is the one that the caller's edit was based on.
#[boxed]
pub async fn restyle(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    version: Option<&str>,
    rewrite: &(dyn Fn(Look) -> Result<Look> + Sync),
) -> Result<Shop> {
    change(cx, auth, |shop| {
        let (before, look) = (Look::of(shop).version(), rewrite(Look::of(shop))?);
        shop.name = name::parse(&look.name, MAX_NAME_CHARS).at("name")?;
        let colour = look.colour.as_deref().and_then(text::filled).map(Colour::parse);
        shop.colour = colour.transpose().at("colour")?;
        versions::check(version, &before, Look::of(shop).version() != before)
    })
    .await
}

/// Sets a shop's logo from an uploaded picture, or removes the logo if `uploaded` is `None`.
#[boxed]
pub async fn set_logo(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    uploaded: Option<Vec<u8>>,
) -> Result<Shop> {
    let logo = match uploaded {
        Some(uploaded) => Some(pictures::store(&cx.infra, uploaded, LOGO_PIXELS).await?),
        None => None,
    };
    change(cx, auth, |shop| {
        shop.logo = logo;
        Ok(())
    })
    .await
}

/// Edits the shop under its lock, releases a logo that was replaced, and logs the edit.
async fn change(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    apply: impl FnOnce(&mut Shop) -> Result<()> + Send,
) -> Result<Shop> {
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    let mut shop = store::lock(&mut tx, auth.shop().id).await?;
    let old_logo = shop.logo;
    apply(&mut shop)?;
    pictures::replace(&mut tx, old_logo, shop.logo).await?;
    store::save(&mut tx, &shop).await?;
    activity::record(&mut tx, activity_id, auth, None, Event::ShopEdited)?;
    tx.commit().await?;
    Ok(shop.into_inner())
}
