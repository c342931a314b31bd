//! A short-lived cache of rendered pages, for signed-out visitors, who all get the same bytes.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Bytes, to_bytes},
    http::{HeaderMap, Uri},
    response::Response,
};
use dibs_web::RequestContext;
use moka::sync::Cache;

use crate::{PageResult, embed::one_tap::FROM_EMBED};

const MAX_PAGES: u64 = 1_000;
/// A page is cached for as long as a shared cache may keep it.
const LIFETIME: Duration = Duration::from_secs(1);
/// The queries that a crowd brings from a shop's own site. A page with any other is not cached.
const CACHED_QUERIES: [&str; 3] = [FROM_EMBED, "language=en", "language=zh-CN"];

/// Caches pages by URL and language. `L` is the state that must never be shown stale: a page is
/// rendered again when that changes.
pub struct PageCache<L>(Cache<(Uri, &'static str), Arc<Page<L>>>);

struct Page<L> {
    rendered_from: L,
    headers: HeaderMap,
    body: Bytes,
}

impl<L: PartialEq + Send + Sync + 'static> PageCache<L> {
    pub fn new() -> Self {
        Self(Cache::builder().max_capacity(MAX_PAGES).time_to_live(LIFETIME).build())
    }

    pub async fn page(
        &self,
        cx: &RequestContext,
        rendered_from: L,
        render: impl Future<Output = PageResult>,
    ) -> PageResult {
        let is_common = cx.uri.query().is_none_or(|query| CACHED_QUERIES.contains(&query));
        if !matches!(cx.maybe_account_id(), Ok(None)) || !is_common {
            return render.await;
        }
        let key = (cx.uri.clone(), cx.language.tag());
        let page = match self.0.get(&key).filter(|page| page.rendered_from == rendered_from) {
            Some(page) => page,
            None => {
                let (parts, body) = render.await?.into_parts();
                let body = to_bytes(body, usize::MAX).await.map_err(dibs_engine::Error::failed)?;
                let page = Arc::new(Page { rendered_from, headers: parts.headers, body });
                self.0.insert(key, page.clone());
                page
            }
        };
        let mut response = Response::new(page.body.clone().into());
        *response.headers_mut() = page.headers.clone();
        Ok(response)
    }
}
