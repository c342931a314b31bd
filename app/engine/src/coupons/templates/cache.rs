//! Reads published templates through the in-process cache and Redis.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{id::TemplateId, refusal::Code, template::Template};
use dibs_infra::{
    Error, Result,
    cache::{self, InOutage},
};
use futures_util::TryFutureExt;
use sqlx::Row;

use super::{
    row::{self, TemplateKey},
    store,
    views::PublishedTemplate,
};
use crate::coupons::CouponsContext;

/// Returns a published template. A draft is `not_found`, and that answer is not cached, so a
/// publication shows everywhere at once.
pub async fn published(
    cx: &CouponsContext,
    id: TemplateId,
    in_outage: InOutage,
) -> Result<Arc<PublishedTemplate>> {
    if let Some(published) = cx.caches.templates.peek(&id) {
        return Ok(published);
    }
    let from_redis =
        async { Box::pin(cx.infra.cache.get(TemplateKey(id), from_mysql(cx, id))).await };
    Box::pin(cx.caches.templates.get_or(in_outage, id, from_redis.map_ok(Arc::new))).await
}

/// Returns the templates of some coupons, with one statement for all that this node has not cached.
pub async fn with_ids(
    cx: &CouponsContext,
    ids: Vec<TemplateId>,
) -> Result<HashMap<TemplateId, Arc<Template>>> {
    let load = |missing: Vec<TemplateId>| async move {
        let found = store::many(&mut *cx.infra.db.conn().await?, missing).await?;
        Ok(Vec::from_iter(found.into_iter().map(|it| (it.id, Arc::new(it)))))
    };
    cx.caches.of_coupons.get_many(ids, load).await
}

/// Reads a published template from MySQL.
async fn from_mysql(cx: &CouponsContext, id: TemplateId) -> Result<PublishedTemplate> {
    let select = sqlx::query(
        "SELECT t.*, s.is_test FROM templates t JOIN shops s ON s.id = t.shop_id \
         WHERE t.id = ? AND t.drop_code IS NOT NULL",
    );
    let mut conn = cx.infra.db.conn().await?;
    let found = select.bind(id.0).fetch_optional(&mut *conn).await?.ok_or(Code::NotFound)?;
    let drop_code = found.try_get::<&[u8], _>("drop_code")?.try_into().map_err(Error::failed)?;
    let is_test = found.try_get("is_test")?;
    Ok(PublishedTemplate { template: row::from_row(&found)?, drop_code, is_test })
}

/// Invalidates the recently read templates whose entries differ from MySQL, and counts them.
pub async fn reconcile(cx: &CouponsContext) -> Result<u64> {
    let keys =
        cx.caches.templates.loaded_within(cache::LIFETIME).into_iter().map(TemplateKey).collect();
    Ok(cx.infra.cache.reconcile(keys, |TemplateKey(id)| from_mysql(cx, id)).await?.len() as u64)
}
