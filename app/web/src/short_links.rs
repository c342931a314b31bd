//! The addresses of published offers.

use dibs_domain::{id::LinkTarget, shop::Shop};
use dibs_engine::{Result, short_links};

use crate::{RequestContext, shop_path};

/// Returns the offer's address by its id, which works whether or not it has a short link.
pub fn long_path(target: LinkTarget) -> String {
    match target {
        LinkTarget::Drop(id) => format!("/drops/{id}"),
        LinkTarget::Series(id) => format!("/drops/series/{id}"),
        LinkTarget::Sale(id) => format!("/flash-sales/{id}"),
    }
}

impl RequestContext {
    /// Returns the full short link of one of the shop's published offers, making it if need be.
    pub async fn short_link(&self, shop: &Shop, target: LinkTarget, name: &str) -> Result<String> {
        let slug = short_links::slug(&self.engine().short_links, shop.id, target, name).await?;
        Ok(format!("{}{}/{slug}", self.site.settings.public_url, shop_path(shop)))
    }

    /// Returns the path that a list links to: the short one if it is at hand, else the long one.
    pub async fn listed_path(&self, shop: &Shop, target: LinkTarget) -> String {
        match short_links::recent_slug(&self.engine().short_links, shop.id, target).await {
            Ok(Some(slug)) => format!("{}/{slug}", shop_path(shop)),
            Ok(None) | Err(_) => long_path(target),
        }
    }
}
