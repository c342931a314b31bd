//! The list of what needs attention, each line leading to the page where it is put right.

use dibs_domain::id::ShopId;
use dibs_engine::reports::dashboard::Concern;
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{
    icons::Icon,
    links,
    rows::{Row, rows},
};

/// Renders nothing if all is well.
pub fn view(language: Language, shop: ShopId, concerns: &[Concern]) -> AnyView {
    let section = || {
        let lines = concerns.iter().map(|concern| row(language, shop, concern)).collect();
        view! {
            <section class="home-attention">
                <h2>{language.say("home-attention")}</h2>
                {rows(language.say("home-attention"), lines)}
            </section>
        }
    };
    (!concerns.is_empty()).then(section).into_any()
}

fn row(language: Language, shop: ShopId, concern: &Concern) -> Row {
    let (key, path, name, count) = match concern {
        Concern::StripeKey => ("home-stripe-key", "payments".to_owned(), None, 0),
        Concern::FailedRefund { order } => {
            ("home-failed-refund", format!("orders/{order}"), None, 0)
        }
        Concern::Dispute { order } => ("home-dispute", format!("orders/{order}"), None, 0),
        Concern::FailingWebhook { id, host } => {
            ("home-webhook", format!("webhooks/{id}"), Some(host), 0)
        }
        Concern::RefusedMail { id, name, count } => {
            ("home-refused", format!("mailings/{id}"), Some(name), *count)
        }
        Concern::StalledMail { id } => ("home-stalled", format!("mailings/{id}"), None, 0),
        Concern::PausedSeries { id, name } => {
            ("home-paused", format!("series/{id}"), Some(name), 0)
        }
        Concern::LowBudget { id, name } => {
            ("home-low-budget", format!("templates/{id}"), Some(name), 0)
        }
    };
    let remedy = language.say(&format!("{key}-remedy"));
    Row {
        href: format!("{}/{path}", links::shop(shop)),
        icon: Some(Icon::Alert),
        title: language.fill(key, &[("count", count.into())]),
        details: name.cloned().into_iter().chain([remedy]).collect(),
        ..Row::default()
    }
}
