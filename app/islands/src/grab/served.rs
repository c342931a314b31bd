//! What the server makes of a drop, an offer and a win, for the page.

use dibs_domain::{
    claim::Stock, coupon::Coupon, guards::Guards, id::OfferId, order::Order, template::Phase,
};
use dibs_engine::flows::{drops, sales};
use dibs_web::Visit;

use super::{Live, Window, Won};

impl Live {
    pub fn of(visit: &Visit, drops::DropView { template, stock, .. }: &drops::DropView) -> Self {
        let opens_at_ms = template.spec.opens_at.map_or(0, |time| time.as_millisecond());
        Self::new(
            template.phase(visit.engine().now()),
            opens_at_ms,
            *stock,
            visit.language.stock_left(*stock),
            template.spec.guards,
        )
    }

    pub async fn of_offer(visit: &Visit, id: OfferId) -> dibs_engine::Result<Self> {
        let (phase, opens_at, stock, guards) = sales::offer_stock(visit.engine(), id).await?;
        let text = if phase == Phase::Closed {
            visit.language.stock_gone(stock)
        } else {
            visit.language.stock_left(stock)
        };
        Ok(Self::new(phase, opens_at.as_millisecond(), stock, text, guards))
    }

    fn new(
        phase: Phase,
        opens_at_ms: i64,
        stock: Stock,
        stock_text: String,
        guards: Guards,
    ) -> Self {
        let window = match phase {
            Phase::Upcoming => Window::OpensAtMs(opens_at_ms),
            Phase::Open => Window::Open,
            Phase::Paused => Window::Paused,
            Phase::Draft | Phase::Closed => Window::Closed,
        };
        Self {
            window,
            remaining: stock.remaining(),
            total: stock.total,
            stock_text,
            needs_proof: guards.proof_of_work,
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
