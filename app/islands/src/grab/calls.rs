//! What the drop page asks of the server.

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};
#[cfg(feature = "ssr")]
use {
    crate::{id, serve},
    dibs_engine::flows::{claims, drops},
};

use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    OpensAtMs(i64),
    Open,
    Paused,
    Closed,
}

/// A drop as it is now. It is the same for every visitor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub window: Window,
    pub remaining: u32,
    pub total: u32,
    pub stock_text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Won {
    pub code: String,
    pub path: String,
}

#[cfg(feature = "ssr")]
impl Live {
    pub fn of(visit: &dibs_web::Visit, drop: &drops::DropView) -> Self {
        use dibs_domain::template::Phase;
        let window = match (drop.template.phase(visit.engine().now()), drop.template.spec.opens_at)
        {
            (Phase::Upcoming, Some(time)) => Window::OpensAtMs(time.as_millisecond()),
            (Phase::Open, _) => Window::Open,
            (Phase::Paused, _) => Window::Paused,
            _ => Window::Closed,
        };
        let stock_text = visit.language.stock_left(drop.stock);
        Self { window, remaining: drop.stock.remaining(), total: drop.stock.total, stock_text }
    }
}

#[cfg(feature = "ssr")]
impl From<&dibs_domain::coupon::Coupon> for Won {
    fn from(coupon: &dibs_domain::coupon::Coupon) -> Self {
        Self { code: coupon.code.spaced(), path: format!("/c/{}", coupon.code.as_str()) }
    }
}

/// With the server's clock, in Unix milliseconds.
#[server(prefix = "/fn", endpoint = "drop", input = GetUrl)]
pub async fn watch(drop: String) -> Result<Answer<(Live, i64)>, ServerFnError> {
    Ok(serve(async |visit| {
        let drop = drops::get(visit.engine(), id(&drop)?).await?;
        Ok((Live::of(&visit, &drop), visit.engine().now().as_millisecond()))
    })
    .await)
}

#[server(prefix = "/fn", endpoint = "ticket")]
pub async fn fetch_ticket(drop: String) -> Result<Answer<String>, ServerFnError> {
    Ok(serve(async |visit| {
        claims::ticket(visit.engine(), visit.account_id().await?, id(&drop)?).await
    })
    .await)
}

#[server(name = SubmitClaim, prefix = "/fn", endpoint = "grab")]
pub async fn claim(drop: String, ticket: String) -> Result<Answer<Won>, ServerFnError> {
    Ok(serve(async |visit| {
        let account = visit.account_id().await?;
        Ok(Won::from(&claims::claim(visit.engine(), account, id(&drop)?, &ticket).await?.coupon))
    })
    .await)
}
