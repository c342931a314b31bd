//! Lets the café take cards, through a stand-in for Stripe.

use dibs_domain::{holder::Actor, id::ShopId};
use dibs_infra::{Error, Result, boxed, payments::PRETEND_KEY, settings};

use super::{cafe::Demo, seeding::SEEDED};
use crate::{
    goods::payments::{self, PaymentsContext},
    identity::{accounts, confirmation, proof::Proof},
    ops::context::OpsContext,
    shops,
};

/// The stored setting that says that the café has been given the key.
const CONNECTED: &str = "demo_takes_cards";

/// Gives the café the stand-in's key, once. If its merchant replaces or removes that, it stays so.
#[boxed]
pub async fn connect(cx: &OpsContext, cards: &PaymentsContext, public_url: &str) -> Result<()> {
    let mut conn = cx.infra.db.conn().await?;
    let is_connected = settings::get(&mut conn, CONNECTED).await?.is_some();
    let shop = settings::get(&mut conn, SEEDED).await?;
    drop(conn);
    let Some(shop) = shop.filter(|_| !is_connected) else { return Ok(()) };

    let (shop, merchant) = (shop.parse::<ShopId>().map_err(Error::failed)?, Demo::of(cx).merchant);
    let grant =
        accounts::sign_in(&cx.identity, merchant.username, &merchant.password, None).await?;
    let proof = Proof::Password(merchant.password);
    let confirmed = confirmation::confirm(&cx.identity, grant.account, &proof, None).await?;
    let auth = shops::authorize_manager(&cx.shops, Actor::Account(grant.account), shop).await?;
    if payments::connection(cards, &auth).await?.is_none() {
        payments::connect(cards, (&auth, &confirmed), PRETEND_KEY, public_url).await?;
    }
    settings::set_once(&mut *cx.infra.db.conn().await?, CONNECTED, "").await.map(drop)
}
