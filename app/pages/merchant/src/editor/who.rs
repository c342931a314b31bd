//! The part of a drop's or a sale's form that chooses who may take part. It is folded under a line
//! that names the choice and its weakness, which the style sheet keeps in step.

use dibs_domain::{guards::Guards, id::ShopId, who::Who};
use dibs_engine::{
    Result,
    notify::{mail, texts},
    shops::{
        ManagerAuth,
        members::{self, MemberList},
    },
};
use dibs_web::RequestContext;
use leptos::prelude::*;
use strum::IntoEnumIterator;

use crate::{
    kit::form::{Form, checkbox},
    paths,
};

/// These are the fields' names in the engine's refusals.
const FIELDS: [&str; 3] = ["who", "member_list_id", "verified_only"];

/// Holds what this install and this shop can ask of shoppers.
pub struct WhoChoices {
    shop: ShopId,
    /// The sentence that says how quickly codes are mailed. It is `None` without a mail server.
    mail_capacity: Option<String>,
    has_texts: bool,
    lists: Vec<MemberList>,
}

impl WhoChoices {
    pub async fn load(cx: &RequestContext, auth: &ManagerAuth) -> Result<Self> {
        let engine = cx.engine();
        Ok(Self {
            shop: auth.shop().id,
            mail_capacity: mail::is_set_up(&engine.notify).then(|| cx.mail_capacity()),
            has_texts: texts::is_set_up(&engine.notify),
            lists: members::choices(&engine.shops, auth).await?,
        })
    }

    /// Renders the choices under the message `title`. The `typed` and the `saved` one are among them
    /// even if they cannot be served, so that saving never changes the choice by itself.
    pub fn fold(&self, form: Form, title: &str, typed: Guards, saved: Option<Guards>) -> AnyView {
        let (language, typed) = (form.language, typed.simplified());
        let kept = [Some(typed.who), saved.map(|saved| saved.simplified().who)];
        let offered = Vec::from_iter(
            Who::iter().filter(|who| self.serves(*who) || kept.contains(&Some(*who))),
        );
        let summary = |who: &Who| {
            let name = <&str>::from(*who);
            let (class, text) = (format!("hint who-is who-is-{name}"), format!("who-{name}-brief"));
            view! { <span class=class>{language.say(&text)}</span> }.into_any()
        };
        let summaries = Vec::from_iter(offered.iter().map(summary));
        let options = Vec::from_iter(offered.iter().map(|who| self.option(form, *who, typed.who)));
        let members = match offered.contains(&Who::Members) {
            true => self.list_field(form, typed, saved),
            false => self.list_link(form),
        };
        let refused = form.problem.and_then(|problem| problem.field.as_deref());
        let is_open = refused.is_some_and(|field| FIELDS.contains(&field));
        let also_email = (self.mail_capacity.is_some() || typed.verified_only).then(|| {
            let label = language.say("who-also-email");
            let tick = checkbox("verified_only", label, typed.verified_only, false);
            view! { <div class="choices who-also">{tick}</div> }
        });
        view! {
            <details class="fold who" open=is_open>
                <summary>
                    {language.say(title)}
                    {summaries}
                    <span class="hint who-draw">{language.say("who-draw-needs-email")}</span>
                </summary>
                <div class="stack">
                    <fieldset class="choices who-options">
                        <legend class="unseen">{language.say(title)}</legend>
                        {options}
                    </fieldset>
                    {form.error_at("who")}
                    {members}
                    {also_email}
                    {form.error_at("verified_only")}
                    <p class="hint for-draw">{language.say("who-checked-again")}</p>
                </div>
            </details>
        }
        .into_any()
    }

    fn serves(&self, who: Who) -> bool {
        match who {
            Who::Anyone | Who::Account => true,
            Who::Email => self.mail_capacity.is_some(),
            Who::Phone => self.has_texts,
            Who::Members => !self.lists.is_empty(),
        }
    }

    fn option(&self, form: Form, who: Who, chosen: Who) -> AnyView {
        let (language, name, is_chosen) = (form.language, <&'static str>::from(who), who == chosen);
        let mut hint = language.say(&format!("who-{name}-hint"));
        if let Some(capacity) = self.mail_capacity.as_ref().filter(|_| who == Who::Email) {
            hint = format!("{hint} {capacity}");
        }
        let (hint_id, described_by) = (format!("who-{name}-help"), format!("who-{name}-help"));
        view! {
            <div class="who-option">
                <label>
                    <input type="radio" name="who" value=name checked=is_chosen aria-describedby=described_by />
                    {language.say(&format!("who-{name}"))}
                </label>
                <p class="hint" id=hint_id>{hint}</p>
            </div>
        }
        .into_any()
    }

    fn list_field(&self, form: Form, typed: Guards, saved: Option<Guards>) -> AnyView {
        let language = form.language;
        let choice = |list: &MemberList| {
            let count = language.count(list.members);
            let values = [("name", list.name.as_str().into()), ("count", count.into())];
            (list.id.to_string(), language.fill("who-list-choice", &values))
        };
        let only = if let [only] = &self.lists[..] { Some(only.id) } else { None };
        let saved = saved.and_then(|saved| saved.member_list);
        let mut choices = Vec::from_iter(self.lists.iter().map(choice));
        let deleted = saved.filter(|id| self.lists.iter().all(|list| list.id != *id));
        choices.extend(deleted.map(|id| (id.to_string(), language.say("who-list-deleted"))));
        let chosen = typed.member_list.or(saved).or(only);
        let chosen = chosen.map(|id| id.to_string()).unwrap_or_default();
        let field = form.field("member_list_id", "field-member_list_id", &chosen).select(choices);
        view! { <div class="who-list">{field}</div> }.into_any()
    }

    fn list_link(&self, form: Form) -> AnyView {
        let (href, text) = (paths::member_lists(self.shop), form.language.say("who-make-list"));
        view! { <p class="hint"><a href=href>{text}</a></p> }.into_any()
    }
}
