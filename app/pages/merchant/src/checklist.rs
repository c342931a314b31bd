//! The checklist of a new shop's first steps. It disappears after the first redemption or paid order.

use dibs_domain::shop::Shop;
use dibs_engine::reports::dashboard::Checklist;
use dibs_web::{Language, shop_path};
use leptos::prelude::*;

use crate::kit::{links, parts};

pub fn view(language: Language, shop: &Shop, it: &Checklist) -> Option<AnyView> {
    let home = links::shop(shop.id);
    let steps = [
        ("first-look", it.has_look, format!("{home}/look")),
        ("first-publish", it.has_published, format!("{home}/offers/new")),
        ("first-grab", it.has_issued, shop_path(shop)),
        ("first-redeem", it.has_redeemed, format!("{home}/till")),
    ];
    let step = |(key, is_done, href): (&str, bool, String)| {
        view! { <li><a href=href>{language.say(key)}</a>" "{is_done.then(|| parts::badge("good", language.say("first-done")))}</li> }
    };
    let card = || view! { <section class="card"><h2>{language.say("first-steps")}</h2><ol class="steps">{steps.map(step).collect_view()}</ol></section> };
    (!it.has_redeemed).then(|| card().into_any())
}
