//! The choice of a coupon to send.

use dibs_domain::id::ShopId;
use dibs_engine::{
    Page,
    coupons::templates::{self, TemplateWithStock},
    shops::ManagerAuth,
};
use dibs_web::RequestContext;
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::{form::Form, links, parts};

/// The most templates to choose from. A search finds the others.
const MAX_CHOICES: u32 = 100;

/// The query of a page that offers the choice.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chosen {
    pub template: String,
    /// Part of the name of the template to choose.
    pub q: String,
}

/// Holds the templates that can be sent now.
pub struct Sendable {
    /// The id of the one that is picked, if any.
    pub chosen: String,
    choices: Vec<(String, String)>,
    /// The part of a name that was searched for.
    q: String,
    is_cut: bool,
}

impl Sendable {
    pub async fn load(
        cx: &RequestContext,
        auth: &ManagerAuth,
        q: &str,
        chosen: &str,
    ) -> dibs_engine::Result<Self> {
        let (coupons, now) = (&cx.engine().coupons, cx.engine().now());
        let mut listed =
            templates::sendable(coupons, auth, q, Page { after: None, limit: MAX_CHOICES }).await?;
        // The template whose page led here is offered however old it is.
        if let Ok(id) = chosen.parse()
            && listed.items.iter().all(|it| it.template.id != id)
        {
            listed.items.extend(templates::get(coupons, auth, id).await.ok());
        }
        let choice = |TemplateWithStock { template, stock }: &TemplateWithStock| {
            let text = format!("{} · {}", template.spec.name, cx.language.stock_left(*stock));
            (template.may_be_given() && template.can_be_sent(now))
                .then(|| (template.id.to_string(), text))
        };
        let choices: Vec<(String, String)> = listed.items.iter().filter_map(choice).collect();
        let chosen = if let [(only, _)] = &choices[..] { only.clone() } else { chosen.to_owned() };
        Ok(Self { chosen, choices, q: q.to_owned(), is_cut: listed.next.is_some() })
    }

    /// Renders the form that `around` makes of the field, or says that there is nothing to send.
    pub fn view(
        self,
        form: Form,
        shop: ShopId,
        around: impl FnOnce(AnyView) -> AnyView,
    ) -> AnyView {
        let (language, Self { chosen, choices, q, is_cut }) = (form.language, self);
        let make_one = Some((new_coupon(shop), "editor-new-coupon"));
        let body = match choices.is_empty() {
            true if q.is_empty() => parts::empty(language, "nothing-to-send", make_one),
            true => parts::empty(language, "nothing-to-send-named", None),
            false => around(form.field("template_id", "field-template", &chosen).select(choices)),
        };
        view! {
            <div class="stack">
                {(is_cut || !q.is_empty()).then(|| parts::search(language, "search-label", &q))}
                {is_cut.then(|| parts::cut_off(language, "newest-to-send", MAX_CHOICES))}
                {body}
            </div>
        }
        .into_any()
    }
}

/// Returns the path of the form for a new coupon that is to be sent.
pub fn new_coupon(shop: ShopId) -> String {
    format!("{}/templates/new?goal=send", links::shop(shop))
}
