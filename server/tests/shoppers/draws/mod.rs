//! Tests of draws, and the helpers that they share.

mod coupons;
mod goods;
mod raffles;
mod results;
mod sweeping;
pub mod verifying;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{Answer, App, Client, DropUnderTest, eventually, in_minutes};

/// The path of a draw's drop or offer: `/drops/{id}` or `/offers/{id}`.
pub struct DrawUnderTest(String);

pub async fn drop_draw(app: &App, stock: u32) -> (DropUnderTest, DrawUnderTest) {
    let fields = json!({ "allocation": "draw", "stock": stock, "closes_at": in_minutes(60), "opens_at": in_minutes(-60) });
    let drop = app.shop().await.publish(fields).await;
    let claimable = DrawUnderTest(format!("/drops/{}", drop.id));
    (drop, claimable)
}

impl DrawUnderTest {
    pub async fn ticket(&self, shopper: &Client) -> Value {
        shopper.post(&format!("{}/tickets", self.0), json!({})).await.expect(201).json
    }

    pub async fn send(&self, shopper: &Client, ticket: &Value) -> Answer {
        shopper.post(&format!("{}/entries", self.0), ticket.clone()).await
    }

    pub async fn enter_all(&self, shoppers: &[Client]) -> Vec<String> {
        let enter =
            async |one| self.send(one, &self.ticket(one).await).await.expect(201).field("id");
        join_all(shoppers.iter().map(enter)).await
    }

    pub async fn draw(&self, app: &App) -> Answer {
        app.visitor().get(&format!("{}/draw", self.0)).await
    }

    pub async fn drawn(&self, app: &App) -> Answer {
        eventually("it was drawn", async || self.draw(app).await.field("state") == "drawn").await;
        self.draw(app).await
    }

    pub async fn mine(&self, shopper: &Client) -> Answer {
        shopper.get(&format!("{}/entries/mine", self.0)).await
    }

    pub async fn by_rank(&self, shoppers: &[Client]) -> Vec<Client> {
        let ranks = join_all(shoppers.iter().map(|one| self.mine(one))).await;
        let mut ranked = Vec::from_iter(ranks.iter().map(|mine| mine.number("rank")).zip(shoppers));
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, one)| one.clone()).collect()
    }

    /// Waits for states such as `won lapsed waiting1`, in which the number is the place in line.
    pub async fn expect(&self, shoppers: &[Client], states: &str) {
        let state = |mine: &Answer| {
            mine.field("state") + &mine.json["place"].to_string().replace("null", "")
        };
        let all = async || {
            Vec::from_iter(
                join_all(shoppers.iter().map(|one| self.mine(one))).await.iter().map(state),
            )
        };
        eventually(states, async || all().await.join(" ") == states).await;
    }
}
