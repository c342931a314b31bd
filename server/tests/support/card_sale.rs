//! A sale that is paid by card, for the tests that every payment ends as one paid order or one
//! refund.

use dibs_pretend_stripe::PretendStripe;
use serde_json::{Value, json};

use super::{Answer, App, Client, Shop, eventually, goods::SaleUnderTest};

pub struct CardSale<'a> {
    pub app: &'a App,
    pub stripe: &'a PretendStripe,
    pub shop: Shop,
    pub sale: SaleUnderTest,
}

/// A buyer with an order of 5000, and the address of its payment page once there is one.
pub struct Winner {
    pub buyer: Client,
    pub order: Answer,
    pub page: String,
}

impl<'a> CardSale<'a> {
    /// Opens a shop with a Stripe account, and a sale that has an offer for each of these stocks.
    pub async fn open(app: &'a App, stripe: &'a PretendStripe, stocks: &[i64]) -> Self {
        let skus = ["A", "B", "C"].into_iter();
        let offers = Vec::from_iter(skus.zip(stocks).map(|(sku, stock)| (sku, *stock, 1)));
        let shop = app.stripe_shop().await;
        Self { app, stripe, sale: shop.sale(&offers, json!({})).await, shop }
    }

    /// Returns a winner who has not pressed Pay.
    pub async fn order(&self, offer: usize) -> Winner {
        let buyer = self.app.shopper().await;
        let order = self.sale.buy(&buyer, offer, 1).await.expect(201);
        Winner { buyer, order, page: String::new() }
    }

    /// Returns a winner who is on the payment page.
    pub async fn winner(&self, offer: usize) -> Winner {
        let winner = self.order(offer).await;
        Winner { page: winner.buyer.payment_page(&winner.order).await, ..winner }
    }

    /// Returns a winner whose order is paid by card.
    pub async fn payer(&self, offer: usize) -> Winner {
        let winner = self.winner(offer).await;
        self.pay(&winner);
        self.reach(&winner, "paid: paid; 5000 kept").await;
        winner
    }

    /// Pays on the winner's page, and returns the path that they are sent back to.
    #[track_caller]
    pub fn pay(&self, winner: &Winner) -> String {
        self.stripe.pay(&winner.page).expect("the page is open").replace(&self.app.url, "")
    }

    /// Has the shop `cancel` or `refund` the order, or `pay` it at the till.
    pub async fn settle(&self, winner: &Winner, verb: &str) -> Answer {
        let body = if verb == "pay" { json!({ "payment_ref": "cash" }) } else { json!({}) };
        self.shop.owner.post(&format!("{}/{verb}", self.path_of(winner)), body).await
    }

    pub async fn payments(&self, winner: &Winner) -> Vec<Value> {
        self.shop.owner.get(&format!("{}/payments", self.path_of(winner))).await.items()
    }

    /// Sums up an order's status, its payments in Dibs, and the money that Stripe has for it, as in
    /// `expired: refunded too_late; 0 kept`.
    pub async fn outcome(&self, winner: &Winner) -> String {
        let describe = |payment: &Value| {
            let words = ["status", "refund_cause", "dispute"].map(|name| payment[name].as_str());
            Vec::from_iter(words.into_iter().flatten()).join(" ")
        };
        let payments = Vec::from_iter(self.payments(winner).await.iter().map(describe)).join(", ");
        let status = self.shop.owner.get(&self.path_of(winner)).await.field("status");
        let id = Some(winner.order.field("id"));
        let ledger = self.stripe.ledger();
        let kept: i64 = ledger.iter().filter(|it| it.reference == id).map(|it| it.kept()).sum();
        format!("{status}: {payments}; {kept} kept")
    }

    /// Waits for an outcome, and cuts short each pause before a poll or a retry meanwhile.
    pub async fn reach(&self, winner: &Winner, outcome: &str) {
        self.hurry_until(outcome, async || self.outcome(winner).await == outcome).await;
    }

    /// Waits until the winner's page can take no payment.
    pub async fn wait_until_closed(&self, winner: &Winner) {
        let is_closed = async || self.stripe.session(&winner.page).unwrap().is_expired;
        self.hurry_until("the page is closed", is_closed).await;
        assert_eq!(self.stripe.pay(&winner.page), None);
    }

    pub async fn hurry_until(&self, what: &str, is_true: impl AsyncFn() -> bool) {
        eventually(what, async || {
            self.reschedule("LEAST(run_at, UTC_TIMESTAMP(3))").await;
            is_true().await
        })
        .await;
    }

    /// Waits until only polls are left, and puts those off, so that nothing happens unprompted.
    pub async fn stop_polling(&self) {
        let busy = "SELECT COUNT(*) FROM jobs WHERE queue LIKE 'payment%' \
            AND (queue = 'payments' OR run_at < UTC_TIMESTAMP(3) + INTERVAL 1 HOUR)";
        let later = "IF(queue = 'payments', run_at, UTC_TIMESTAMP(3) + INTERVAL 1 DAY)";
        eventually("the payments are at rest", async || {
            self.reschedule(later).await;
            self.app.count(busy).await == 0
        })
        .await;
    }

    /// Sets `run_at` of the payments' jobs that are not running. It goes by id, as a worker does,
    /// so that the two cannot deadlock.
    pub async fn reschedule(&self, run_at: &str) {
        let mut mysql = self.app.mysql().await;
        let select = sqlx::query_scalar("SELECT id FROM jobs WHERE queue LIKE 'payment%'");
        let ids: Vec<u64> = select.fetch_all(&mut mysql).await.unwrap();
        for id in ids {
            let update = format!("UPDATE jobs SET run_at = {run_at} WHERE id = {id} AND tries = 0");
            sqlx::query(sqlx::AssertSqlSafe(update)).execute(&mut mysql).await.unwrap();
        }
    }

    fn path_of(&self, winner: &Winner) -> String {
        format!("{}/orders/{}", self.shop.path, winner.order.field("id"))
    }
}
