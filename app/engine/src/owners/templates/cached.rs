//! Published templates, read through memory and Redis.

use std::{sync::Arc, time::Duration};

use dibs_domain::{id::TemplateId, refusal::Code, template::Template};
use futures_util::TryFutureExt;
use serde::{Deserialize, Serialize};
use sqlx::Row;

use super::row;
use crate::{
    Engine, Error, Result,
    mechanisms::{cache, memo::Memo},
};

pub type Memory = Memo<TemplateId, Arc<Published>>;

pub fn memory() -> Memory {
    Memo::with_spares(Duration::from_secs(1))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Published {
    pub template: Template,
    /// Never leaves the server in clear.
    pub drop_code: [u8; 16],
}

/// A draft is not found, and that answer is not cached, so a publication shows everywhere at once.
pub async fn published(engine: &Engine, id: TemplateId) -> Result<Arc<Published>> {
    let from_redis = async { Box::pin(engine.cache.get(cache_name(id), stored(engine, id))).await };
    engine.templates.get(id, from_redis.map_ok(Arc::new)).await
}

async fn stored(engine: &Engine, id: TemplateId) -> Result<Published> {
    let select = sqlx::query("SELECT * FROM templates WHERE id = ? AND drop_code IS NOT NULL");
    let mut conn = engine.db.conn().await?;
    let found = select.bind(id.0).fetch_optional(&mut *conn).await?.ok_or(Code::NotFound)?;
    let drop_code = found.try_get::<&[u8], _>("drop_code")?.try_into().map_err(Error::failed)?;
    Ok(Published { template: row::read(&found)?, drop_code })
}

/// Of those that this node has lately read. Returns how many were wrong.
pub async fn reconcile(engine: &Engine) -> Result<u64> {
    let ids = engine.templates.loaded_within(cache::LIFETIME);
    let wrong = engine.cache.reconcile(ids, cache_name, |id| stored(engine, id)).await?;
    wrong.iter().for_each(|id| engine.templates.forget(id));
    Ok(wrong.len() as u64)
}

/// After a commit that changed the template.
pub async fn forget(engine: &Engine, id: TemplateId) {
    engine.cache.forget(vec![cache_name(id)]).await;
    engine.templates.forget(&id);
}

fn cache_name(id: TemplateId) -> String {
    format!("template:{{{id}}}")
}
