//! What merchants see. These pages are made for a laptop, and work on a phone.

mod activity;
mod checklist;
mod commands;
mod coupons;
mod dashboard;
mod detail;
mod developers;
mod distributions;
mod editor;
mod editor_fields;
mod editor_rules;
mod history;
mod list;
mod look;
mod poster;
mod products;
mod redemptions;
mod sales;
mod series;
mod shops;
mod staff;

use axum::{
    Router,
    routing::{get, post},
};
use dibs_domain::staff::Power;
use dibs_engine::ManagerAuth;
use dibs_web::{Language, Site, Visit};
use leptos::prelude::*;

use crate::kit::{layout::Frame, links, parts};

pub fn routes() -> Router<Site> {
    distributions::routes()
        .merge(developers::routes())
        .merge(products::routes())
        .merge(sales::routes())
        .merge(series::routes())
        .route("/shops/{shop}/coupons", get(coupons::show).post(coupons::revoke))
        .route("/shops/{shop}/redemptions", get(redemptions::show))
        .route("/shops/{shop}/staff", get(staff::show).post(staff::run))
        .route("/shops/{shop}/dashboard", get(dashboard::show))
        .route("/shops/{shop}/dashboard.xlsx", get(dashboard::download))
        .route("/shops/{shop}/look", get(look::show).post(look::save))
        .route("/shops/{shop}/look/logo", post(look::set_logo))
        .route("/shops/{shop}/poster", get(poster::show))
        .route("/shops", get(shops::list))
        .route("/shops/new", get(shops::show_new).post(shops::open))
        .route("/shops/{shop}", get(list::show))
        .route("/shops/{shop}/activity", get(activity::show))
        .route("/shops/{shop}/templates/new", get(editor::show_new).post(editor::create))
        .route("/shops/{shop}/templates/{id}", get(detail::show).post(commands::run))
        .route("/shops/{shop}/templates/{id}/edit", get(editor::show_edit).post(editor::save))
}

/// Starts a wide merchant page. `title` is a message key.
async fn frame(visit: &Visit, title: &str) -> dibs_engine::Result<Frame> {
    Ok(Frame::new(visit, visit.language.say(title)).await?.wide())
}

/// Renders the shop's name and its navigation tabs. `current` is a section's message key, which is
/// also its path.
fn shop_header(language: Language, auth: &ManagerAuth, current: &str) -> AnyView {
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
        .filter(|key| *key != "developers" || auth.may(Power::Integrate));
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
