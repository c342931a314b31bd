//! The pieces that the pages under Offers share.

use dibs_domain::id::ShopId;
use dibs_web::Language;
use leptos::prelude::*;

use crate::{
    Section,
    kit::{
        form::{Form, hidden},
        heading::Heading,
        parts,
    },
    paths,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Offers,
    Products,
}

pub fn tabs(language: Language, shop: ShopId, current: Tab) -> AnyView {
    let title = Section::Offers.label(language);
    let tabs = vec![
        (Section::Offers.path(shop), title.clone(), current == Tab::Offers),
        (paths::products(shop), language.say("products"), current == Tab::Products),
    ];
    parts::tabs(title, tabs)
}

/// Starts the heading of one offer's page, which leads back to the list.
pub fn heading(language: Language, shop: ShopId, name: String, badge: AnyView) -> Heading {
    Heading::new(name)
        .back(Section::Offers.path(shop), Section::Offers.label(language))
        .badge(badge)
}

/// Renders a link that looks like a button. `label` is a message key.
pub fn link(language: Language, label: &str, href: String) -> AnyView {
    view! { <a class="button" href=href>{language.say(label)}</a> }.into_any()
}

/// Renders a form of one button, which posts `fields` to `path`. `label` is a message key.
pub fn button(
    form: Form,
    label: &str,
    is_main: bool,
    path: &str,
    fields: &[(&'static str, &str)],
) -> AnyView {
    let class = if is_main { "button primary" } else { "button" };
    view! {
        <form method="post" action=path.to_owned()>
            {form.once(None)}
            {hidden(fields)}
            <button class=class>{form.language.say(label)}</button>
        </form>
    }
    .into_any()
}

/// Folds away the actions that are seldom needed, if there are any. They are unfolded by a refusal
/// that names one of `error_fields`.
pub fn more_actions(form: Form, error_fields: &[&str], actions: Vec<Option<AnyView>>) -> AnyView {
    let actions: Vec<AnyView> = actions.into_iter().flatten().collect();
    if actions.is_empty() {
        return ().into_any();
    }
    form.fold("offers-more", error_fields, view! { <div class="offers-more">{actions}</div> })
}
