//! The buttons on a template's page, and what they do.

use dibs_domain::{
    claim::Stock,
    id::TemplateId,
    refusal::{At, Code},
    spec::{Audience, MAX_STOCK},
    template::{State, Step, Template},
    text,
};
use dibs_engine::{coupons::templates, distributions::codes, series::Relation, shops::ManagerAuth};
use dibs_web::RequestContext;
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Section,
    kit::{
        form::{Field, Form},
        heading::Heading,
        icons::Icon,
        links, parts,
    },
    offer_parts,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
    quantity: String,
    count: String,
    once: Option<String>,
}

/// Runs the posted command, and returns the path of the page to show next.
pub(super) async fn perform(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    posted: &Posted,
) -> dibs_engine::Result<String> {
    let (engine, key) = (cx.engine(), posted.once.as_deref());
    let stocked = match posted.command.as_str() {
        "codes" => {
            let count = text::whole_number(&posted.count).at("count")?;
            let made = codes::generate(&engine.distributions, auth, id, count, key).await?;
            return Ok(format!("{}/distributions/{made}", links::shop(auth.shop().id)));
        }
        "delete" => {
            return match templates::delete_draft(&engine.coupons, auth, id).await {
                Err(error) if error.code() != Some(Code::NotFound) => Err(error),
                // The second post of a double tap finds it gone.
                _ => Ok(format!("{}?done=draft-deleted", Section::Offers.path(auth.shop().id))),
            };
        }
        "duplicate" => templates::duplicate(&engine.coupons, auth, id, key).await?,
        "restock" => {
            let quantity = text::whole_number(&posted.quantity).at("quantity")?;
            templates::restock(&engine.coupons, auth, id, quantity, key).await?
        }
        step => {
            templates::step(
                &engine.coupons,
                auth,
                id,
                step.parse().map_err(|_| Code::Invalid)?,
                None,
            )
            .await?
        }
    };
    Ok(format!("{}?done={}", links::template(auth.shop().id, stocked.template.id), posted.command))
}

/// Decides which of a template's actions go in its heading, below its figures, or out of sight.
pub(super) struct Actions<'a> {
    pub form: Form<'a>,
    pub template: &'a Template,
    pub stock: Stock,
    pub relation: Option<Relation>,
    pub posted: &'a Posted,
    pub is_test_shop: bool,
}

impl Actions<'_> {
    /// Adds what she is most likely to do next.
    pub fn add_to(&self, mut heading: Heading) -> Heading {
        let language = self.form.language;
        if self.template.state == State::Ended {
            return heading.action(self.button("duplicate", "duplicate", true));
        }
        if self.is_for_sending() {
            let label = language.say("new-distribution");
            heading = heading.main_action(self.page_for("distributions/new"), Icon::Send, label);
        } else if !self.is_draft_of_series() {
            heading = heading.action(self.next_step(self.template.state != State::Published));
        }
        heading.action(offer_parts::link(language, "edit", format!("{}/edit", self.path())))
    }

    /// Renders the ways to hand the coupon out, and the link to its `results`.
    pub fn links(&self, results: Option<String>) -> AnyView {
        let may_be_given = self.template.may_be_given();
        let all = [
            ("offers-give", may_be_given.then(|| self.page_for("give"))),
            (
                "new-distribution",
                (may_be_given && !self.is_for_sending())
                    .then(|| self.page_for("distributions/new")),
            ),
            ("see-results", results),
        ];
        let shown: Vec<AnyView> = all
            .into_iter()
            .filter_map(|(label, href)| Some(offer_parts::link(self.form.language, label, href?)))
            .collect();
        (!shown.is_empty()).then(|| view! { <div class="actions">{shown}</div> }).into_any()
    }

    /// Renders the rest, folded away.
    pub fn more(&self) -> AnyView {
        let Self { form, template, posted, .. } = *self;
        if template.state == State::Ended {
            return ().into_any();
        }
        let is_live = template.state != State::Draft;
        let has_own_codes = template.spec.own_codes.is_some();
        let may_restock = is_live && !has_own_codes && self.stock.total < MAX_STOCK;
        let may_repeat = template.spec.audience == Audience::Drop
            && !has_own_codes
            && !matches!(self.relation, Some(Relation::CopyOf(_)));
        let counts_uses = template.spec.audience.counts_uses();
        let to_add = if counts_uses { "field-uses-to-add" } else { "field-quantity" };
        let end = match template.spec.is_draw() {
            true if self.is_test_shop => "offers-end-draw-test",
            true => "offers-end-draw",
            false if counts_uses => "offers-end-uses",
            false => "offers-end",
        };
        let actions = vec![
            (self.is_for_sending() || self.is_draft_of_series()).then(|| self.next_step(false)),
            Some(self.button("duplicate", "duplicate", false)),
            may_repeat.then(|| {
                offer_parts::link(form.language, "series-repeat", self.page_for("series/new"))
            }),
            may_restock.then(|| {
                self.number(form.field("quantity", to_add, &posted.quantity), "restock", "restock")
            }),
            template.may_be_given().then(|| {
                self.number(
                    form.field("count", "field-code-count", &posted.count),
                    "make-codes",
                    "codes",
                )
            }),
            is_live
                .then(|| parts::confirmed(form.language, end, self.path(), &[("command", "end")])),
            (!is_live && !self.is_draft_of_series()).then(|| {
                parts::confirmed(
                    form.language,
                    "delete-draft",
                    self.path(),
                    &[("command", "delete")],
                )
            }),
        ];
        offer_parts::more_actions(form, &["quantity", "count"], actions)
    }

    /// True for a coupon that reaches people only by being sent. Sending publishes it.
    fn is_for_sending(&self) -> bool {
        self.template.spec.audience == Audience::Private
            && self.template.state != State::Paused
            && self.template.may_be_given()
    }

    /// True for a draft that a series copies, which need never be published itself.
    fn is_draft_of_series(&self) -> bool {
        self.template.state == State::Draft && matches!(self.relation, Some(Relation::ModelOf(_)))
    }

    fn next_step(&self, is_main: bool) -> AnyView {
        let step = match self.template.state {
            State::Draft => Step::Publish,
            State::Published => Step::Pause,
            State::Paused => Step::Resume,
            State::Ended => return ().into_any(),
        };
        let name = <&str>::from(step);
        self.button(&format!("step-{name}"), name, is_main)
    }

    fn button(&self, label: &str, command: &str, is_main: bool) -> AnyView {
        offer_parts::button(self.form, label, is_main, &self.path(), &[("command", command)])
    }

    /// Renders a form of one number and one button. `label` is the button's message key.
    fn number(&self, field: Field, label: &str, command: &'static str) -> AnyView {
        let button = view! { <button class="button" name="command" value=command>{self.form.language.say(label)}</button> };
        view! {
            <form class="stack" method="post" action=self.path() novalidate>
                {self.form.once(self.posted.once.as_deref())}
                {field.keypad("numeric").unit(button.into_any()).input()}
            </form>
        }
        .into_any()
    }

    fn path(&self) -> String {
        links::template(self.template.shop, self.template.id)
    }

    /// Returns the address of another of the shop's pages, with this template chosen in it.
    fn page_for(&self, page: &str) -> String {
        format!("{}/{page}?template={}", links::shop(self.template.shop), self.template.id)
    }
}
