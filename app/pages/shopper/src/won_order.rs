//! The order that an entrant has won, as a draw's pages show it.

use dibs_domain::order::{Order, Status};
use dibs_engine::{
    Result,
    goods::{orders::OrderDetails, payments},
};
use dibs_islands::grab::{Won, Words, won_panel};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::delivery;

pub(super) struct WonOrder {
    placed: OrderDetails,
    can_pay_by_card: bool,
}

impl WonOrder {
    pub async fn load(cx: &RequestContext, order: &Order) -> Result<Self> {
        let placed = OrderDetails::of(&cx.engine().goods, order.clone()).await?;
        let (cards, sale) = (&cx.engine().payments, placed.sale());
        let can_pay_by_card = order.state == Status::Unpaid
            && payments::takes_cards(cards, &placed.shop, sale, order.total).await?;
        Ok(Self { placed, can_pay_by_card })
    }

    /// Renders the winner's panel with the heading in `words`. While the order is unpaid, the
    /// deadline and the button for the next step follow.
    pub fn view(&self, cx: &RequestContext, words: Words) -> AnyView {
        let (language, OrderDetails { order, .. }) = (cx.language, &self.placed);
        let sale = self.placed.sale();
        let qr = order.fulfilment.is_none().then(|| language.say("order-qr"));
        let words = delivery::reword(language, sale, self.can_pay_by_card, Words { qr, ..words });
        // The button below is the one that says to pay.
        let words = Words { show: language.say("buy-show"), ..words };
        let deadline = (order.state == Status::Unpaid).then(|| {
            let text = delivery::deadline(cx, &self.placed);
            view! { <p class="notice warning">{text}</p> }
        });
        let button = self.next_step().map(|key| {
            let href = format!("/orders/{}", order.id);
            view! { <a class="button primary big" href=href>{language.say(key)}</a> }
        });
        let panel = won_panel(vec![Won::from(order)], words).into_any();
        view! { {panel}{deadline}{button} }.into_any()
    }

    /// Returns the message key of what the winner must still do online, if there is anything.
    fn next_step(&self) -> Option<&'static str> {
        if self.placed.awaits_only_address() {
            return Some("giveaway-give-address");
        }
        let pays_online = self.can_pay_by_card || self.placed.sale().checkout_url.is_some();
        (pays_online && self.placed.order.state == Status::Unpaid).then_some("pay-now")
    }
}
