//! The demo's shop and its people.

use dibs_domain::{
    account::Registration,
    holder::Actor,
    id::{AccountId, BranchId, ShopId},
    locale::Locale,
    refusal::Code,
    shop,
};
use dibs_infra::{Error, Result, boxed};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{
    identity::{
        accounts::{self, Grant},
        rehearsal,
    },
    ops::context::OpsContext,
    shops::{
        self, ManagerAuth, branches,
        look::{self, Logo, Look},
    },
};

const COLOUR: &str = "#1f6f54";
const LOGO: &[u8] = include_bytes!("logo.png");
const BRANCHES: [&str; 3] = ["Market Street", "Riverside", "Union Station"];
const GIVEN_NAMES: &str = "maya liam sofia noah amara ethan mei lucas priya omar chloe mateo hana \
    jonas zoe tariq elena kofi ingrid wei";
const FAMILY_NAMES: [&str; 7] = ["okafor", "nguyen", "garcia", "klein", "patel", "brooks", "chen"];

pub struct SignIn {
    pub username: &'static str,
    /// The password is derived from the installation's secret, so it differs between installations
    /// and is the same on each run.
    pub password: String,
}

pub struct Demo {
    pub merchant: SignIn,
    pub shopper: SignIn,
}

impl Demo {
    pub(crate) fn of(cx: &OpsContext) -> Self {
        let sign_in =
            |username| SignIn { username, password: cx.infra.secret.token::<6>(username) };
        Self { merchant: sign_in("demo-merchant"), shopper: sign_in("demo-shopper") }
    }
}

pub(super) struct Cafe {
    /// The merchant, at her shop.
    pub auth: ManagerAuth,
    /// The shopper whom the visitor can sign in as.
    pub shopper: AccountId,
    /// The other customers, whom nobody can sign in as.
    pub regulars: Vec<AccountId>,
}

impl Cafe {
    pub fn any_regular(&self) -> AccountId {
        self.regulars[rand::random_range(..self.regulars.len())]
    }

    /// Picks a branch. The first is the busiest.
    pub fn any_branch(&self) -> Option<BranchId> {
        let name = BRANCHES[[0, 0, 0, 1, 1, 2][rand::random_range(..6_usize)]];
        let branch = self.auth.shop().branches.iter().find(|branch| branch.name == name);
        branch.map(|branch| branch.id)
    }
}

/// Opens the café, or finishes opening it.
#[boxed]
pub(super) async fn open(cx: &OpsContext) -> Result<Cafe> {
    let Demo { merchant, shopper } = Demo::of(cx);
    let (owner, grant) = (register(cx, &merchant).await?.account, register(cx, &shopper).await?);
    rehearsal::verify(&cx.identity, grant, shopper.username).await?;
    let shopper = grant.account;
    let select = sqlx::query_scalar("SELECT MIN(shop_id) FROM staff WHERE account_id = ?");
    let opened: Option<u64> =
        select.bind(owner.0).fetch_one(&mut *cx.infra.db.conn().await?).await?;
    let shop = match opened {
        Some(id) => ShopId(id),
        None => {
            let fields = json!({ "name": "Corner Café", "currency": "USD", "country": "US",
                "time_zone": zone_name(), "owner": merchant.username });
            shops::open(&cx.shops, Actor::System, &input(fields)?, Some("demo")).await?
        }
    };
    let auth = shops::authorize_manager(&cx.shops, Actor::Account(owner), shop).await?;
    for name in BRANCHES {
        if auth.shop().branches.iter().all(|branch| branch.name != name) {
            branches::add(&cx.shops, &auth, name, None).await?;
        }
    }
    if auth.shop().logo.is_none() {
        let paint =
            |look: Look| -> Result<Look> { Ok(Look { colour: Some(COLOUR.into()), ..look }) };
        look::edit(&cx.shops, &auth, None, &paint, Logo::Set(LOGO.to_vec())).await?;
    }
    let mut regulars = rehearsal::named(&cx.identity, &names('.')).await?;
    if regulars.is_empty() {
        regulars.push(shopper);
    }
    let auth = shops::authorize_manager(&cx.shops, Actor::Account(owner), shop).await?;
    Ok(Cafe { auth, shopper, regulars })
}

/// Returns made-up people's names, each with `separator` between its two parts.
pub(super) fn names(separator: char) -> Vec<String> {
    let mut names = Vec::new();
    for family in FAMILY_NAMES {
        names.extend(GIVEN_NAMES.split(' ').map(|given| format!("{given}{separator}{family}")));
    }
    names
}

/// Reads one of the engine's inputs from the fields that the JSON API would take.
pub(super) fn input<T: DeserializeOwned>(fields: Value) -> Result<T> {
    serde_json::from_value(fields).map_err(Error::failed)
}

async fn register(cx: &OpsContext, SignIn { username, password }: &SignIn) -> Result<Grant> {
    let typed =
        Registration { username: (*username).into(), password: password.clone(), email: None };
    Ok(match accounts::register(&cx.identity, &typed, Locale::English, None).await {
        Err(taken) if taken.code() == Some(Code::Conflict) => {
            let ours = accounts::sign_in(&cx.identity, username, password, None).await;
            ours.map_err(|_| anyhow::anyhow!("somebody else has the username {username}"))?
        }
        outcome => outcome?,
    })
}

/// Returns the machine's time zone, if it is one that a café could be in.
fn zone_name() -> String {
    TimeZone::system()
        .iana_name()
        .filter(|zone| !zone.contains("UTC") && shop::time_zone(zone).is_ok())
        .unwrap_or("America/New_York")
        .into()
}
