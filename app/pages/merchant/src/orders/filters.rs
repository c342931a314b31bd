//! The page that both lists share: the tabs, the filters, the rows and the export.

use axum::response::Response;
use dibs_domain::{list_filter::FilterInput, refusal::Code, shop::Shop};
use dibs_engine::{Paged, shops::StaffAuth};
use dibs_web::{Language, Problem, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{
        branches,
        form::Form,
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links, parts,
        rows::{Row, columns},
    },
};

pub const PAGE_LENGTH: i64 = 50;

/// Returns the path of the list `name`, which is `orders`, `packing` or `redemptions`.
pub fn path(shop: &Shop, name: &str) -> String {
    format!("{}/{name}", links::shop(shop.id))
}

/// Renders the tabs of the lists that this person may see.
pub fn tabs(language: Language, auth: &StaffAuth, current: &str) -> AnyView {
    let names = ["orders", "packing", "redemptions"].into_iter();
    let shown = names.filter(|name| *name != "packing" || auth.manages_shop());
    let tab = |name: &str| (path(auth.shop(), name), language.say(name), name == current);
    parts::tabs(language.say("orders-tabs"), shown.map(tab).collect())
}

pub struct ListPage<'a> {
    /// The list's path under the shop, and the key of its title.
    pub name: &'static str,
    /// The messages that name its columns.
    pub headings: [&'static str; 7],
    pub filter: &'a FilterInput,
    /// Each status with its label.
    pub statuses: Vec<(String, String)>,
    /// The parameter that narrows the list to one offer, and its value.
    pub offer: (&'static str, String),
    pub offers: Vec<(String, String)>,
}

impl ListPage<'_> {
    /// Renders what was `found`, or the filter with the field that was refused.
    pub fn render(
        self,
        cx: &RequestContext,
        auth: &StaffAuth,
        found: dibs_engine::Result<Paged<Row>>,
    ) -> PageResult {
        match found {
            Ok(found) => Ok(self.page(cx, auth, Some(found), None)),
            Err(error) if error.code() == Some(Code::Invalid) => {
                Ok(self.page(cx, auth, None, Some(&cx.problem(&error))))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn page(
        &self,
        cx: &RequestContext,
        auth: &StaffAuth,
        found: Option<Paged<Row>>,
        problem: Option<&Problem>,
    ) -> Response {
        let (language, shop) = (cx.language, auth.shop());
        let mut query = self.filter.pairs().to_vec();
        query.push((self.offer.0, self.offer.1.as_str()));
        let is_filtered = query.iter().any(|(_, typed)| !typed.is_empty());
        let frame = Frame::staff(cx, auth, Section::Orders, language.say(self.name));
        frame.refused(problem).render(|| {
            let mut heading = Heading::new(Section::Orders.label(language));
            if found.as_ref().is_some_and(|found| !found.items.is_empty()) {
                let href = links::with_query(&format!("{}.xlsx", path(shop, self.name)), &query);
                heading = heading.action(view! { <a class="button" href=href>{Icon::Download.view()}{language.say("orders-export")}</a> });
            }
            let list = |Paged { items, next }: Paged<Row>| {
                let clear = Some((path(shop, self.name), "orders-clear"));
                let body = match (items.is_empty(), next) {
                    (false, _) => columns(language, language.say(self.name), &self.headings, items),
                    (true, Some(_)) => parts::empty(language, "orders-look-further", None),
                    (true, None) if is_filtered => parts::empty(language, "orders-no-match", clear),
                    (true, None) => parts::empty(language, &format!("{}-empty", self.name), None),
                };
                view! { <div>{body}{parts::more(cx, next, &query)}</div> }
            };
            view! {
                {heading.view()}
                {tabs(language, auth, self.name)}
                {self.form(Form { language, problem }, auth)}
                {found.map(list)}
            }
            .into_any()
        })
    }

    fn form(&self, form: Form, auth: &StaffAuth) -> AnyView {
        let language = form.language;
        let [q, status, from, until, branch, _] = self.filter.pairs().map(|(_, typed)| typed);
        let (offer_name, offer) = (self.offer.0, self.offer.1.as_str());
        let is_open = [status, from, until, branch, offer].iter().any(|typed| !typed.is_empty());
        let label = language.say(&format!("{}-search", self.name));
        let clear = || view! { <a class="button" href=path(auth.shop(), self.name)>{language.say("orders-clear")}</a> };
        view! {
            <form class="orders-filters" role="search" novalidate>
                {form.alert()}
                <div class="control">
                    <input type="search" name="q" value=q.to_owned() aria-label=label.clone() placeholder=label />
                    <button class="button">{language.say("search")}</button>
                </div>
                <details class="fold" open=is_open>
                    <summary>{language.say("orders-filters")}</summary>
                    <div class="stack">
                        <div class="orders-fields">
                            {form.field("status", "column-status", status).select_or("orders-any", self.statuses.clone())}
                            {form.field(offer_name, "orders-offer", offer).select_or("orders-any", self.offers.clone())}
                            {form.field("from", "orders-from", from).kind("date").input()}
                            {form.field("until", "orders-until", until).kind("date").input()}
                            {branches::pick_one(form, auth, "orders-branch", "orders-any", branch)}
                        </div>
                        <div class="actions">{form.submit("orders-apply")}{is_open.then(clear)}</div>
                    </div>
                </details>
            </form>
        }
        .into_any()
    }
}
