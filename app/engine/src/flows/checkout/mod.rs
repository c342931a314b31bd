//! Spending coupons: quotes, holds, confirmations and refunds.
//!
//! A shop's commands commit in groups, one after another under its checkout lock. Each batch loads
//! what it needs onto a desk, decides there in order, and writes back what changed.

mod batch;
mod desk;
mod guesses;
mod holding;
pub(crate) mod lapses;
mod quoting;
mod refunding;
pub mod till;

use dibs_domain::{
    cart::{self, Cart, LineInput},
    holder::Actor,
    id::{AccountId, ShopId},
    pricing::Price,
    redemption::{DEFAULT_HOLD_SECONDS, MAX_HOLD_SECONDS, Redemption, Refund, ReturnedLine},
    reference::Reference,
    refusal::{At, Code},
    staff::Power,
    text,
};
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;
use utoipa::ToSchema;

use self::{
    batch::{Command, Outcome, Verb},
    guesses::Guesser,
    quoting::Inquiry,
};
use super::holders;
use crate::{
    Engine, ManagerAuth, Page, Paged, Result, StaffAuth,
    mechanisms::batcher::Batcher,
    owners::{accounts, redemptions},
};

pub(crate) struct Memory {
    commands: Batcher<ShopId, Command, Outcome>,
    quotes: Batcher<ShopId, Inquiry, Price>,
    tidying: Batcher<ShopId, (), ()>,
}

impl Memory {
    pub(crate) fn new(tasks: &TaskTracker, runtime: &Handle) -> Self {
        Self {
            commands: Batcher::new("checkout", tasks, runtime),
            quotes: Batcher::new("quotes", tasks, runtime),
            tidying: Batcher::new("lapses", tasks, runtime),
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.commands.waiting() + self.quotes.waiting()
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Cart)]
pub struct CartInput {
    codes: Vec<String>,
    /// Needed for a public code, and for a coupon that only its holder may use.
    holder: Option<String>,
    /// A branch's id or name.
    branch: Option<String>,
    lines: Vec<LineInput>,
    /// Whose wrong codes are counted together, such as the shopper's address or session. By
    /// default, the holder's.
    client: Option<String>,
    /// For a quote: the redemption whose own hold doesn't count.
    #[serde(rename = "ref")]
    reference: Option<String>,
    /// For a hold: 1 to 604,800, by default 900.
    hold_seconds: Option<i64>,
}

/// What a `PUT` under the caller's own reference gives.
pub struct Put<T> {
    pub it: T,
    pub is_new: bool,
}

impl CartInput {
    async fn read(&self, engine: &Engine, auth: &StaffAuth) -> Result<(Cart, Guesser)> {
        auth.require(Power::Checkout)?;
        let shop = auth.shop();
        let cart = Cart {
            codes: cart::codes(&self.codes)?,
            lines: cart::lines(&self.lines)?,
            branch: shop.find_any_branch(self.branch.as_deref())?,
            holder: holders::maybe(engine, shop, self.holder.as_deref()).await?,
            is_at_till: false,
        };
        let client = self.client.as_deref().and_then(text::filled);
        let client = client.map(|client| Reference::parse(client, "client")).transpose()?;
        let guesser = Guesser::online(shop.id, client, cart.holder.as_ref());
        Ok((cart, guesser))
    }
}

/// Changes nothing.
pub async fn quote(engine: &Engine, auth: &StaffAuth, input: &CartInput) -> Result<Price> {
    let (cart, guesser) = input.read(engine, auth).await?;
    let own = input.reference.as_deref().map(|sent| Reference::parse(sent, "ref")).transpose()?;
    inquire(engine, auth.shop().id, Inquiry { cart, own, guesser }).await
}

/// Takes all the cart's coupons or none.
pub async fn hold(
    engine: &Engine,
    auth: &StaffAuth,
    reference: &str,
    input: &CartInput,
) -> Result<Put<Redemption>> {
    let (cart, guesser) = input.read(engine, auth).await?;
    let seconds = input.hold_seconds.map(|n| text::within(n, 1..=MAX_HOLD_SECONDS));
    let seconds = seconds.transpose().at("hold_seconds")?.unwrap_or(DEFAULT_HOLD_SECONDS);
    let outcome =
        command(engine, auth, reference, Verb::Hold { cart, guesser, seconds }, None).await?;
    Ok(Put { it: outcome.redemption, is_new: outcome.is_new })
}

pub async fn confirm(
    engine: &Engine,
    auth: &StaffAuth,
    reference: &str,
    total: Option<i64>,
    key: Option<&str>,
) -> Result<Redemption> {
    auth.require(Power::Checkout)?;
    Ok(command(engine, auth, reference, Verb::Confirm { total }, key).await?.redemption)
}

pub async fn release(
    engine: &Engine,
    auth: &StaffAuth,
    reference: &str,
    key: Option<&str>,
) -> Result<Redemption> {
    auth.require(Power::Checkout)?;
    Ok(command(engine, auth, reference, Verb::Release, key).await?.redemption)
}

pub async fn refund(
    engine: &Engine,
    auth: &StaffAuth,
    (of, reference): (&str, &str),
    lines: Vec<ReturnedLine>,
) -> Result<Put<Refund>> {
    auth.require(Power::Checkout)?;
    text::at_least_one(&lines).at("lines")?;
    let verb = Verb::Refund { reference: Reference::parse(reference, "ref")?, lines };
    let outcome = command(engine, auth, of, verb, None).await?;
    Ok(Put { it: outcome.refund.ok_or(Code::Busy)?, is_new: outcome.is_new })
}

pub async fn get(engine: &Engine, auth: &StaffAuth, reference: &str) -> Result<Redemption> {
    auth.require(Power::Checkout)?;
    let (reference, now) = (Reference::parse(reference, "ref")?, engine.db.now().await?);
    let mut conn = engine.db.conn().await?;
    let found = redemptions::by_refs(&mut conn, auth.shop().id, &[&reference]).await?.pop();
    Ok(found.ok_or(Code::NotFound)?.at(now))
}

/// Newest first, each with the username of whoever held it.
pub async fn list(
    engine: &Engine,
    auth: &ManagerAuth,
    page: Page,
) -> Result<Paged<(Redemption, Option<String>)>> {
    let shop = auth.shop().id;
    let listed = engine
        .report(|mut conn| async move { redemptions::of_shop(&mut conn, shop, page).await })
        .await?;
    let ids: Vec<AccountId> = listed.items.iter().filter_map(|it| it.account).collect();
    let names = accounts::usernames(&mut *engine.db.conn().await?, &ids).await?;
    Ok(listed.map(|it| {
        let name = it.account.and_then(|id| names.get(&id).cloned());
        (it.at(engine.now()), name)
    }))
}

async fn inquire(engine: &Engine, shop: ShopId, inquiry: Inquiry) -> Result<Price> {
    let ask =
        || engine.checkout.quotes.submit(engine.for_batches(), shop, inquiry.clone(), quoting::run);
    lapses::despite(engine, shop, ask).await
}

async fn command(
    engine: &Engine,
    auth: &StaffAuth,
    reference: &str,
    verb: Verb,
    key: Option<&str>,
) -> Result<Outcome> {
    let (shop, reference) = (auth.shop().id, Reference::parse(reference, "ref")?);
    let command = Command { reference, verb, actor: auth.actor(), key: key.map(str::to_owned) };
    lapses::despite(engine, shop, || submit(engine, shop, command.clone())).await
}

async fn submit(engine: &Engine, shop: ShopId, command: Command) -> Result<Outcome> {
    engine.checkout.commands.submit(engine.for_batches(), shop, command, batch::run).await
}

impl Command {
    fn lapse(reference: Reference) -> Self {
        Self { reference, verb: Verb::Lapse, actor: Actor::System, key: None }
    }
}
