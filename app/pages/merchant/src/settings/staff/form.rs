//! What the staff's forms post, and the form that invites someone.

use std::collections::BTreeMap;

use dibs_domain::{branch_form, id::ShopId, shop::Shop, staff::Role, text};
use dibs_engine::shops::StaffAuth;
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::{
    branches,
    form::{Form, hidden},
    links,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub command: String,
    pub id: u64,
    pub role: String,
    /// The one branch, as release 1's form posts it.
    pub branch: String,
    /// A branch's name, for the commands on branches that release 1's page posts here.
    pub name: String,
    pub once: Option<String>,
    pub version: Option<String>,
    #[serde(flatten)]
    pub picked: BTreeMap<String, String>,
}

impl Posted {
    /// Returns the branches that were picked, as the engine takes them.
    pub fn branches(&self, shop: &Shop) -> dibs_engine::Result<Vec<String>> {
        let picked = branch_form::read(&self.picked, shop)?.into_iter().map(|id| id.to_string());
        Ok(picked.chain(text::filled(&self.branch).map(str::to_owned)).collect())
    }
}

pub fn path(shop: ShopId) -> String {
    format!("{}/staff", links::shop(shop))
}

/// Renders the caller's open branches to pick from, unless she has just one.
pub fn pick_branches(form: Form, auth: &StaffAuth, picked: &BTreeMap<String, String>) -> AnyView {
    let own = auth.shop().open_branches().filter(|it| auth.works_at(Some(it.id)));
    let legend = if auth.manages_shop() { "field-staff-branches" } else { "field-cashier-branch" };
    let choices = Vec::from_iter(own.filter(|_| auth.branch().is_none()));
    branches::pick_among(form, legend, &choices, picked, false)
}

pub fn invite_form(form: Form, auth: &StaffAuth, posted: &Posted) -> AnyView {
    let role = match auth.may(Role::Manager.appointed_by()) {
        true => {
            let chosen = text::filled(&posted.role).unwrap_or("cashier");
            form.radios("role", &["cashier", "manager", "owner"], chosen, false)
        }
        false => view! {
            {hidden(&[("role", "cashier")])}
            <p class="hint">{form.language.say("staff-only-cashiers")}</p>
        }
        .into_any(),
    };
    view! {
        <form id="invite" class="card stack" method="post" action=path(auth.shop().id) novalidate>
            <h2>{form.language.say("invite")}</h2>
            {hidden(&[("command", "invite")])}
            {form.once(posted.once.as_deref())}
            {role}
            {pick_branches(form, auth, &posted.picked)}
            {form.submit("invite-submit")}
        </form>
    }
    .into_any()
}
