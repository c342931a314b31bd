//! The redirect that follows signing in or registering.

use dibs_domain::id::AccountId;
use dibs_engine::identity::accounts;
use dibs_web::RequestContext;
use serde::Deserialize;

use crate::{PageResult, kit::links};

/// Names the page to return to after signing in or registering.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Next {
    pub next: String,
}

impl Next {
    pub async fn follow(&self, cx: &RequestContext, account: AccountId) -> PageResult {
        if let Some(path) = links::local(&self.next) {
            return links::go(path);
        }
        let account = accounts::get(&cx.engine().identity, account).await?;
        links::go(if account.has_shops || account.is_operator { "/shops" } else { "/" })
    }
}
