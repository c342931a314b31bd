//! A short-lived cache of rendered pages, for signed-out visitors, who all get the same bytes.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Bytes, to_bytes},
    http::{HeaderMap, Uri},
    response::Response,
};
use dibs_web::RequestContext;
use moka::sync::Cache;

use crate::PageResult;

const MAX_PAGES: u64 = 1_000;
/// A page is cached for as long as a shared cache may keep it.
const LIFETIME: Duration = Duration::from_secs(1);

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
        if !matches!(cx.maybe_account_id(), Ok(None)) || cx.uri.query().is_some() {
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
