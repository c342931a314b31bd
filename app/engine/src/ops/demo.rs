//! Seeds something to try Dibs on: a café with a running drop, and one about to open.

use dibs_domain::{
    account::Registration,
    discount::DiscountInput,
    holder::Actor,
    locale::Locale,
    refusal::Code,
    shop::{self, ShopInput},
    spec::TemplateInput,
    template::Step,
};
use dibs_infra::{Result, boxed, settings};
use jiff::{SignedDuration, tz::TimeZone};

use super::context::OpsContext;
use crate::{coupons::templates, identity::accounts, shops};

/// Names the stored setting that marks the seeding as finished.
const SEEDED: &str = "demo_seeded";
const MERCHANT: &str = "demo-merchant";
const SHOPPER: &str = "demo-shopper";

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

/// Seeds the demo once. Every step is safe to repeat, so an interrupted seeding is finished by
/// the next start.
#[boxed]
pub async fn seed(cx: &OpsContext) -> Result<Demo> {
    let sign_in = |username| SignIn { username, password: cx.infra.secret.token::<6>(username) };
    let demo = Demo { merchant: sign_in(MERCHANT), shopper: sign_in(SHOPPER) };
    if settings::get(&mut *cx.infra.db.conn().await?, SEEDED).await?.is_some() {
        return Ok(demo);
    }
    for SignIn { username, password } in [&demo.merchant, &demo.shopper] {
        let typed =
            Registration { username: (*username).into(), password: password.clone(), email: None };
        match accounts::register(&cx.identity, &typed, Locale::English, None).await {
            Err(taken) if taken.code() == Some(Code::Conflict) => {
                let ours = accounts::sign_in(&cx.identity, username, password, None).await;
                ours.map_err(|_| anyhow::anyhow!("somebody else has the username {username}"))?
            }
            outcome => outcome?,
        };
    }
    let shop = ShopInput {
        name: "Corner Café".into(),
        currency: "USD".into(),
        time_zone: TimeZone::system()
            .iana_name()
            .filter(|zone| !zone.contains("UTC") && shop::time_zone(zone).is_ok())
            .unwrap_or("America/New_York")
            .into(),
        country: "US".into(),
        language: None,
        owner: Some(MERCHANT.into()),
    };
    let shop = shops::open(&cx.shops, Actor::System, &shop, Some("demo")).await?;
    let auth = shops::authorize_manager(&cx.shops, Actor::System, shop).await?;

    let lunch = TemplateInput {
        min_spend: Some(1_200),
        per_person: 2,
        ..template("Lunch on us", DiscountInput::Amount { amount: 300 }, 200)
    };
    let coffee = template("Flat white, any size", DiscountInput::FreeItem {}, 20);
    for (input, wait_minutes) in [(lunch, None), (coffee, Some(2))] {
        let id =
            templates::create(&cx.coupons, &auth, &input, Some(&input.name)).await?.template.id;
        let opens_at =
            wait_minutes.map(|n| (cx.infra.now() + SignedDuration::from_mins(n)).to_string());
        templates::edit(&cx.coupons, &auth, id, None, |old| {
            Ok(TemplateInput { opens_at: opens_at.clone(), ..old })
        })
        .await?;
        templates::step(&cx.coupons, &auth, id, Step::Publish, None).await?;
    }
    settings::set_once(&mut *cx.infra.db.conn().await?, SEEDED, &shop.to_string()).await?;
    Ok(demo)
}

fn template(name: &str, discount: DiscountInput, stock: i64) -> TemplateInput {
    TemplateInput {
        terms: Some("One coupon a visit. Show it at the till before you pay.".into()),
        valid_days: Some(7),
        ..TemplateInput::plain(name, discount, stock)
    }
}
