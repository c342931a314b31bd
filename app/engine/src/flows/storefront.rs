//! How a shop shows itself to shoppers: its name, colour and logo.

use std::sync::Arc;

use dibs_domain::{
    colour::Colour,
    id::{PictureId, ShopId},
    refusal::{At, Code},
    shop::{MAX_NAME_CHARS, Shop},
    text,
};
use serde::{Deserialize, Serialize};

use crate::{
    Download, Engine, Event, ManagerAuth, Result,
    mechanisms::{files, memo::showing, pictures},
    owners::{activity, public_ids, shops},
};

const LOGO_PIXELS: u32 = 400;

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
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
}

pub async fn get(engine: &Engine, id: ShopId) -> Result<Arc<Shop>> {
    public_ids::require(engine, id.0).await?;
    showing(shops::active(engine, id)).await
}

pub async fn logo(engine: &Engine, id: ShopId, picture: PictureId) -> Result<Download> {
    public_ids::require(engine, id.0).await?;
    let current = shops::fresh(&mut *engine.db.conn().await?, id).await?.logo;
    files::open(&engine.db, current.filter(|it| *it == picture).ok_or(Code::NotFound)?.0).await
}

pub async fn restyle(engine: &Engine, auth: &ManagerAuth, look: &Look) -> Result<Shop> {
    let name = text::line(&look.name, MAX_NAME_CHARS).at("name")?;
    let colour = look.colour.as_deref().and_then(text::filled).map(Colour::parse);
    let colour = colour.transpose().at("colour")?;
    change(engine, auth, |shop| Shop { name, colour, ..shop }).await
}

/// With no picture, it has no logo.
pub async fn set_logo(
    engine: &Engine,
    auth: &ManagerAuth,
    uploaded: Option<Vec<u8>>,
) -> Result<Shop> {
    let mut logo = None;
    if let Some(uploaded) = uploaded {
        let [id] = engine.ids.array().await?;
        pictures::store(&engine.db, id, uploaded, LOGO_PIXELS).await?;
        logo = Some(PictureId(id));
    }
    change(engine, auth, |shop| Shop { logo, ..shop }).await
}

async fn change(
    engine: &Engine,
    auth: &ManagerAuth,
    apply: impl FnOnce(Shop) -> Shop + Send,
) -> Result<Shop> {
    let ([entry], mut tx) = (engine.ids.array().await?, engine.db.begin().await?);
    let before = shops::lock(&mut tx, auth.shop().id).await?;
    let (old_logo, shop) = (before.logo, apply(before));
    if let Some(old) = old_logo.filter(|old| Some(*old) != shop.logo) {
        files::release(&mut tx, old.0).await?;
    }
    if let Some(logo) = shop.logo {
        files::keep(&mut tx, logo.0).await?;
    }
    shops::save(&mut tx, &shop).await?;
    activity::record(&mut tx, entry, auth, None, Event::ShopEdited)?;
    tx.commit().await?;
    shops::forget(engine, shop.id);
    Ok(shop)
}
