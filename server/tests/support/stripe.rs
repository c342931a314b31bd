//! Helpers for card payments, against the stand-in for Stripe in `server/pretend_stripe`.
//!
//! The stand-in takes any `sk_test_` key, and keys that differ only after a further `_` open the
//! same account. `stripe.pay(&url)` pays on a page, and returns the address that the buyer is sent
//! back to.

use std::sync::OnceLock;

use dibs_pretend_stripe::{Config, PretendStripe};
use serde_json::json;

use super::{Answer, App, Client, Shop, eventually};

impl App {
    /// Starts a stand-in with no rate limit, and a node with workers that uses it.
    pub async fn with_stripe() -> (Self, PretendStripe) {
        let (app, stripe) = Self::with_idle_stripe().await;
        (app.with_workers(), stripe)
    }

    /// Starts the same, with no workers.
    pub async fn with_idle_stripe() -> (Self, PretendStripe) {
        let stripe = PretendStripe::start(Config::default()).await.unwrap();
        stripe.set_faults(|faults| faults.calls_per_second = Some(usize::MAX));
        let url = stripe.url().to_owned();
        (Self::start_with(|options| options.stripe_url = Some(url)).await, stripe)
    }

    /// Opens a shop whose owner has a password.
    pub async fn shop_with_password(&self) -> Shop {
        Shop::open(self.visitor().register(&format!("owner{}", rand::random::<u32>())).await).await
    }

    /// Opens a shop that takes payments into a Stripe account of its own.
    pub async fn stripe_shop(&self) -> Shop {
        let shop = self.shop().await;
        shop.set_stripe_key(&shop.stripe_key()).await.expect(200);
        shop
    }
}

impl Shop {
    /// Returns the key of the account that [`App::stripe_shop`] connects.
    pub fn stripe_key(&self) -> String {
        format!("sk_test_{:0>24}", self.path.trim_start_matches("/shops/"))
    }

    pub async fn set_stripe_key(&self, key: &str) -> Answer {
        let body = json!({ "stripe_secret_key": key });
        self.owner.put(&format!("{}/payments", self.path), body).await
    }
}

impl Client {
    /// Presses Pay on one of this shopper's orders.
    pub async fn ask_to_pay(&self, order: &Answer) -> Answer {
        self.post(&format!("/orders/{}/payment", order.field("id")), json!({})).await
    }

    /// Presses Pay until the answer is not `busy`, and returns the address of the payment page.
    pub async fn payment_page(&self, order: &Answer) -> String {
        let url = OnceLock::new();
        eventually("there is a payment page", async || {
            let answer = self.ask_to_pay(order).await;
            answer.status != 503 && url.set(answer.expect(200).field("url")).is_ok()
        })
        .await;
        url.into_inner().unwrap()
    }

    /// Waits until one of this shopper's orders has a status.
    pub async fn wait_for_status(&self, order: &Answer, status: &str) {
        let path = format!("/orders/{}", order.field("id"));
        let has_it = async || self.get(&path).await.field("status") == status;
        eventually(&format!("the order is {status}"), has_it).await;
    }

    /// Pays for an order by card, and waits until it is paid. Returns the payment page's address.
    pub async fn pay_by_card(&self, stripe: &PretendStripe, order: &Answer) -> String {
        let page = self.payment_page(order).await;
        stripe.pay(&page).expect("the page is open");
        self.wait_for_status(order, "paid").await;
        page
    }
}
