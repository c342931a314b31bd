//! What a drop's or an offer's page asks of the server. Each call names one of the two.

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};
#[cfg(feature = "ssr")]
use {
    crate::{id, serve},
    dibs_engine::flows::{claims, drops, orders, sales},
};

use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    OpensAtMs(i64),
    Open,
    Paused,
    Closed,
}

/// A drop or an offer as it is now. It is the same for every visitor.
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
    pub quantity: u32,
    /// Of an unpaid order.
    pub lapses_ms: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stall {
    Drop(String),
    Offer(String),
}

impl Stall {
    /// As the calls take it.
    pub(super) fn split(self) -> (Option<String>, Option<String>) {
        match self {
            Self::Drop(id) => (Some(id), None),
            Self::Offer(id) => (None, Some(id)),
        }
    }
}

#[cfg(feature = "ssr")]
mod served {
    use dibs_domain::{claim::Stock, coupon::Coupon, id::OfferId, order::Order, template::Phase};
    use dibs_web::Visit;

    use super::{Live, Window, Won, drops, sales};

    impl Live {
        pub fn of(
            visit: &Visit,
            drops::DropView { template, stock, .. }: &drops::DropView,
        ) -> Self {
            let opens_at_ms = template.spec.opens_at.map_or(0, |time| time.as_millisecond());
            Self::new(
                template.phase(visit.engine().now()),
                opens_at_ms,
                *stock,
                visit.language.stock_left(*stock),
            )
        }

        pub async fn of_offer(visit: &Visit, id: OfferId) -> dibs_engine::Result<Self> {
            let (phase, opens_at, stock) = sales::offer_stock(visit.engine(), id).await?;
            let text = if phase == Phase::Closed {
                visit.language.stock_gone(stock)
            } else {
                visit.language.stock_left(stock)
            };
            Ok(Self::new(phase, opens_at.as_millisecond(), stock, text))
        }

        fn new(phase: Phase, opens_at_ms: i64, stock: Stock, stock_text: String) -> Self {
            let window = match phase {
                Phase::Upcoming => Window::OpensAtMs(opens_at_ms),
                Phase::Open => Window::Open,
                Phase::Paused => Window::Paused,
                Phase::Draft | Phase::Closed => Window::Closed,
            };
            Self { window, remaining: stock.remaining(), total: stock.total, stock_text }
        }
    }

    impl From<&Coupon> for Won {
        fn from(coupon: &Coupon) -> Self {
            Self {
                code: coupon.code.spaced(),
                path: format!("/c/{}", coupon.code.as_str()),
                quantity: 1,
                lapses_ms: None,
            }
        }
    }

    impl From<&Order> for Won {
        fn from(order: &Order) -> Self {
            Self {
                code: order.code.spaced(),
                path: format!("/orders/{}", order.id),
                quantity: order.quantity,
                lapses_ms: order.payment.is_none().then(|| order.expires_at.as_millisecond()),
            }
        }
    }
}

/// With the server's clock, in Unix milliseconds.
#[server(prefix = "/fn", endpoint = "drop", input = GetUrl)]
pub async fn watch(
    drop: Option<String>,
    offer: Option<String>,
) -> Result<Answer<(Live, i64)>, ServerFnError> {
    Ok(serve(async |visit| {
        let live = match offer {
            Some(offer) => Live::of_offer(&visit, id(&offer)?).await?,
            None => {
                Live::of(&visit, &drops::get(visit.engine(), id(&drop.unwrap_or_default())?).await?)
            }
        };
        Ok((live, visit.engine().now().as_millisecond()))
    })
    .await)
}

#[server(prefix = "/fn", endpoint = "ticket")]
pub async fn fetch_ticket(
    drop: Option<String>,
    offer: Option<String>,
) -> Result<Answer<String>, ServerFnError> {
    Ok(serve(async |visit| {
        let (engine, account) = (visit.engine(), visit.account_id().await?);
        match offer {
            Some(offer) => orders::ticket(engine, account, id(&offer)?).await,
            None => claims::ticket(engine, account, id(&drop.unwrap_or_default())?).await,
        }
    })
    .await)
}

#[server(name = SubmitClaim, prefix = "/fn", endpoint = "grab")]
pub async fn claim(
    drop: Option<String>,
    offer: Option<String>,
    ticket: String,
    quantity: Option<String>,
) -> Result<Answer<Won>, ServerFnError> {
    Ok(serve(async |visit| {
        let (engine, account) = (visit.engine(), visit.account_id().await?);
        Ok(match offer {
            Some(offer) => {
                let quantity = dibs_domain::order::quantity(&quantity.unwrap_or_default())?;
                Won::from(
                    &orders::place(engine, account, id(&offer)?, &ticket, quantity).await?.prize,
                )
            }
            None => Won::from(
                &claims::claim(engine, account, id(&drop.unwrap_or_default())?, &ticket)
                    .await?
                    .prize,
            ),
        })
    })
    .await)
}
