//! What an order's page shows of paying by card: the button, the receipt and any refund.

use dibs_domain::order::Status;
use dibs_engine::{
    Result,
    goods::{
        orders::OrderDetails,
        payments::{self, Payment, State},
    },
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::kit::parts;

pub(super) struct CardPayments {
    /// True if the order can be paid by card now.
    pub can_pay: bool,
    /// The payments that took money.
    taken: Vec<Payment>,
}

impl CardPayments {
    pub async fn load(cx: &RequestContext, placed: &OrderDetails) -> Result<Self> {
        let (engine, OrderDetails { order, shop, .. }) = (cx.engine(), placed);
        let can_pay = order.status(engine.now()) == Status::Unpaid
            && payments::takes_cards(&engine.payments, shop, placed.sale(), order.total).await?;
        let mut taken = payments::of_order(&engine.payments, placed).await?;
        taken.retain(|payment| payment.reference.is_some());
        Ok(Self { can_pay, taken })
    }

    /// True if a card has paid for the order.
    pub fn is_paid(&self) -> bool {
        self.taken.iter().any(|payment| payment.state == State::Paid)
    }

    /// Renders the Pay button, if the order can be paid by card.
    pub fn button(&self, cx: &RequestContext, placed: &OrderDetails) -> AnyView {
        let (language, OrderDetails { order, shop, .. }) = (cx.language, placed);
        let form = || {
            let label =
                language.fill("paying-pay", &[("amount", shop.currency.exact(order.total).into())]);
            let at_till =
                placed.sale().delivery.is_pickup().then(|| language.say("paying-or-at-till"));
            view! {
                <form class="stack" method="post" action=format!("/orders/{}/pay", order.id)>
                    <button class="button primary big">{label}</button>
                    {at_till.map(|text| view! { <p class="hint">{text}</p> })}
                </form>
            }
        };
        self.can_pay.then(form).into_any()
    }

    /// Renders a receipt for each payment, which says so if it is being refunded.
    pub fn receipts(&self, cx: &RequestContext, placed: &OrderDetails) -> AnyView {
        let language = cx.language;
        let receipt = |payment: &Payment| {
            let refund = language.refund_news(payment);
            view! {
                <section class="card stack payment">
                    <h2>{language.say("paying-receipt")}</h2>
                    {payment.is_test.then(|| view! { <p class="notice warning">{language.say("paying-test-note")}</p> })}
                    {refund.map(|text| view! { <p class="notice info">{text}</p> })}
                    {parts::pairs(language, language.payment_facts(placed, payment))}
                </section>
            }
        };
        self.taken.iter().map(receipt).collect_view().into_any()
    }
}
