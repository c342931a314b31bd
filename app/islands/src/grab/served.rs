//! The server's side of the island: it calls the engine, and converts the results for the page.

use dibs_domain::{
    coupon::Coupon,
    id::{ClaimableId, EntryId},
    order::Order,
    template::Phase,
};
use dibs_engine::{
    Result,
    claims::{self, ClaimableStatus},
    draws::{self, Prize},
};
use dibs_web::{RequestContext, claimable_path};

use super::{Live, Window, Won};

impl Live {
    /// Looks up a claimable's current state.
    pub async fn of(cx: &RequestContext, id: ClaimableId) -> Result<Self> {
        Self::new(cx, id, claims::status(&cx.engine().claims, id).await?).await
    }

    /// Converts a status that the caller already has, with its text in the request's language.
    pub async fn new(
        cx: &RequestContext,
        claimable: ClaimableId,
        status: ClaimableStatus,
    ) -> Result<Self> {
        let (ClaimableStatus { phase, opens_at, stock, per_person, guards, is_draw, .. }, language) =
            (status, cx.language);
        let stock_text = match (claimable, phase) {
            _ if is_draw => language
                .draw_odds(draws::summary(&cx.engine().draws, claimable).await?.entries, stock),
            (ClaimableId::Offer(_), Phase::Closed) => language.stock_gone(stock),
            (ClaimableId::Offer(_), _) => language.units_left(stock),
            (ClaimableId::Drop(_), _) => language.stock_left(stock),
        };
        let window = match phase {
            Phase::Upcoming => Window::OpensAtMs(opens_at.as_millisecond()),
            Phase::Open => Window::Open,
            Phase::Paused => Window::Paused,
            Phase::Draft | Phase::Closed => Window::Closed,
        };
        Ok(Self {
            window,
            remaining: stock.remaining(),
            total: stock.total,
            stock_text,
            per_person: if is_draw { 1 } else { per_person },
            needs_proof: guards.proof_of_work,
        })
    }
}

impl Won {
    /// Does what the page's button asks for: it claims a coupon, places an order or enters a draw.
    /// Only an order uses `quantity`.
    pub async fn claim(
        cx: &RequestContext,
        claimable: ClaimableId,
        ticket: &str,
        quantity: &str,
    ) -> Result<Self> {
        let (engine, shopper) = (cx.engine(), cx.shopper()?);
        match claimable {
            _ if draws::is_draw(&engine.draws, claimable).await? => {
                let enter = async {
                    let entry = draws::enter(
                        &engine.draws,
                        shopper,
                        claimable,
                        ticket,
                        cx.language.0,
                        cx.address,
                    )
                    .await?;
                    Ok(Self::entry(&draws::prize(&engine.draws, claimable).await?, entry.prize))
                };
                Box::pin(enter).await
            }
            ClaimableId::Drop(id) => {
                Ok(Self::from(&claims::claim(&engine.claims, shopper, id, ticket).await?.prize))
            }
            ClaimableId::Offer(id) => {
                let quantity = dibs_domain::order::quantity(quantity)?;
                Ok(Self::from(
                    &claims::place_order(&engine.claims, shopper, id, ticket, quantity)
                        .await?
                        .prize,
                ))
            }
        }
    }

    /// Describes an entry in a draw.
    pub fn entry(prize: &Prize, id: EntryId) -> Self {
        Self {
            code: id.to_string(),
            path: format!("{}/draw", claimable_path(prize.claimable)),
            quantity: 1,
            lapses_ms: Some(prize.closes_at.as_millisecond()),
        }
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
