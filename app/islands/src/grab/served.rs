//! What the server makes of a drop, an offer and a win, for the page.

use dibs_domain::{
    coupon::Coupon,
    id::{ClaimableId, EntryId, OfferId},
    order::Order,
    template::Phase,
};
use dibs_engine::{
    Result,
    flows::{
        claims, draws,
        drops::DropView,
        orders,
        sales::{self, Glance},
    },
};
use dibs_web::{Visit, claimable_path};

use super::{Live, Window, Won};

impl Live {
    pub async fn of(visit: &Visit, DropView { template, stock, .. }: &DropView) -> Result<Self> {
        let glance = Glance {
            phase: template.phase(visit.engine().now()),
            opens_at: template.spec.opens_at.unwrap_or_default(),
            stock: *stock,
            guards: template.spec.guards,
            is_draw: template.spec.is_draw(),
        };
        Self::new(visit, ClaimableId::Drop(template.id), glance).await
    }

    pub async fn of_offer(visit: &Visit, id: OfferId) -> Result<Self> {
        Self::new(visit, ClaimableId::Offer(id), sales::glance(visit.engine(), id).await?).await
    }

    async fn new(visit: &Visit, claimable: ClaimableId, glance: Glance) -> Result<Self> {
        let (Glance { phase, opens_at, stock, guards, is_draw }, language) =
            (glance, visit.language);
        let stock_text = match (claimable, phase) {
            _ if is_draw => language.draw_odds(
                Box::pin(draws::summary(visit.engine(), claimable)).await?.entries,
                stock,
            ),
            (ClaimableId::Offer(_), Phase::Closed) => language.stock_gone(stock),
            _ => language.stock_left(stock),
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
            needs_proof: guards.proof_of_work,
        })
    }
}

impl Won {
    /// What the page's one button does: a claim, an order or an entry.
    pub async fn by_pressing(
        visit: &Visit,
        claimable: ClaimableId,
        ticket: &str,
        quantity: &str,
    ) -> Result<Self> {
        let (engine, account) = (visit.engine(), visit.account_id()?);
        match claimable {
            _ if draws::is_draw(engine, claimable).await? => {
                let enter = async {
                    let entry =
                        draws::enter(engine, account, claimable, ticket, visit.language.0).await?;
                    Ok(Self::entry(&draws::prize(engine, claimable).await?, entry.prize))
                };
                Box::pin(enter).await
            }
            ClaimableId::Drop(id) => {
                Ok(Self::from(&claims::claim(engine, account, id, ticket).await?.prize))
            }
            ClaimableId::Offer(id) => {
                let quantity = dibs_domain::order::quantity(quantity)?;
                Ok(Self::from(&orders::place(engine, account, id, ticket, quantity).await?.prize))
            }
        }
    }

    pub fn entry(prize: &draws::Prize, id: EntryId) -> Self {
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
