//! The frame and the header of a shop's pages.

use dibs_domain::staff::Permission;
use dibs_engine::shops::ManagerAuth;
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::kit::{layout::Frame, links, parts};

/// Starts a wide merchant page. `title` is a message key.
pub async fn frame(cx: &RequestContext, title: &str) -> dibs_engine::Result<Frame> {
    Ok(Frame::new(cx, cx.language.say(title)).await?.wide())
}

/// Renders the shop's name and its navigation tabs. `current` is a section's message key, which is
/// also its path.
pub fn shop_header(language: Language, auth: &ManagerAuth, current: &str) -> AnyView {
    let sections = [
        "dashboard",
        "templates",
        "series",
        "distributions",
        "coupons",
        "redemptions",
        "products",
        "flash-sales",
        "orders",
        "till",
    ];
    let settings = ["look", "staff", "developers", "activity"]
        .into_iter()
        .filter(|key| *key != "developers" || auth.may(Permission::Integrate));
    let home = links::shop(auth.shop().id);
    let tab = |key| {
        let path = if key == "templates" { home.clone() } else { format!("{home}/{key}") };
        (path, language.say(key), key == current)
    };
    view! {
        <div class="shop-bar">
            <strong>{auth.shop().name.clone()}</strong>
            {parts::tabs(language.say("shop-settings"), settings.map(tab).collect())}
        </div>
        {parts::tabs(language.say("shop-menu"), sections.map(tab).into())}
    }
    .into_any()
}
