//! Queues the webhook messages about draws.

use dibs_domain::{
    draw,
    id::{Campaign, OfferId, ShopId},
};
use dibs_infra::{Result, db::Tx};
use serde_json::json;

use super::store::{Draw, State};
use crate::notify::webhooks::{self, Topic, items::DrawItem};

/// Queues the message that a draw was drawn or cancelled. Only the first reveals the seed.
pub async fn announce_end(
    tx: &mut Tx,
    (shop, campaign): (ShopId, Campaign),
    ended: &Draw,
) -> Result<()> {
    let is_drawn = ended.state == State::Drawn;
    let outcome = ended.outcome().filter(|_| is_drawn);
    let (template_id, flash_sale_id) = match campaign {
        Campaign::Drop(id) => (Some(id), None),
        Campaign::Sale(id) => (None, Some(id)),
    };
    let item = DrawItem {
        template_id,
        flash_sale_id,
        offer_id: flash_sale_id.and(Some(OfferId(ended.id.0))),
        entries: ended.entries,
        winners: is_drawn.then_some(ended.winners),
        commitment: hex::encode(draw::commitment(&ended.seed)),
        seed: outcome.map(|it| hex::encode(it.seed)),
        entries_hash: outcome.map(|it| hex::encode(it.entries_hash)),
    };
    let topic = if is_drawn { Topic::DrawDrawn } else { Topic::DrawCancelled };
    webhooks::announce(tx, shop, topic, &[item], |item| json!(item)).await
}
