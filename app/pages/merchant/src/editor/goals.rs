//! The page that asks what a new offer is for, and the defaults that each answer brings.

use dibs_domain::{local_time, rules::Weekday, shop::Shop, template_form::TemplateForm};
use dibs_engine::notify::{mail, texts};
use dibs_web::{ManagerSession, RequestContext};
use leptos::prelude::*;

use super::presets::{self, PRESETS};
use crate::{
    PageResult, Section,
    kit::{heading::Heading, icons::Icon, layout::Frame, links},
};

/// Each goal's name, icon and form. Its title is the message `editor-goal-{name}`, and the same
/// with `-lead` explains it.
const GOALS: [(&str, Icon, &str); 7] = [
    ("drop", Icon::Ticket, "templates/new"),
    ("send", Icon::Send, "templates/new?goal=send"),
    ("code", Icon::Tag, "templates/new?goal=code"),
    ("automatic", Icon::Check, "templates/new?goal=automatic"),
    ("own", Icon::Key, "templates/new?goal=own"),
    ("draw", Icon::Dice, "templates/new?goal=draw"),
    ("sale", Icon::Bolt, "flash-sales/new"),
];
const DRAW_DAYS: i64 = 7;

pub async fn choose_goal(cx: RequestContext, ManagerSession(auth): ManagerSession) -> PageResult {
    let (language, shop) = (cx.language, links::shop(auth.shop().id));
    let title = language.say("editor-new-offer");
    Ok(Frame::staff(&cx, &auth, Section::Offers, title.clone()).render(|| {
        let goal = |(name, icon, path): (&str, Icon, &str)| {
            let (href, key) = (format!("{shop}/{path}"), format!("editor-goal-{name}"));
            let (title, lead) = (language.say(&key), language.say(&format!("{key}-lead")));
            view! {
                <li>
                    <a href=href>
                        <span class="row-icon">{icon.view()}</span>
                        <span><strong>{title}</strong><span class="hint">{lead}</span></span>
                        {Icon::Forward.view()}
                    </a>
                </li>
            }
            .into_any()
        };
        let preset = |(name, icon): (&str, Icon)| {
            goal((name, icon, format!("templates/new?goal={name}").as_str()))
        };
        let presets = PRESETS.into_iter().map(preset).collect_view();
        let heading = Heading::new(title)
            .back(format!("{shop}/offers"), language.say("editor-offers"))
            .lead(language.say("editor-new-offer-lead"));
        view! {
            {heading.view()}
            <ul class="editor-goals">{GOALS.into_iter().map(goal).collect_view()}</ul>
            <h2>{language.say("editor-presets")}</h2>
            <ul class="editor-goals">{presets}</ul>
        }
        .into_any()
    }))
}

/// Returns the blank form for a goal or a preset. One that is not known gives a drop.
pub(super) fn blank_form(cx: &RequestContext, goal: &str, shop: &Shop) -> TemplateForm {
    let (now, notify) = (cx.engine().now(), &cx.engine().notify);
    let mut form = TemplateForm::blank();
    (form.repeat_time, form.repeat_minutes) = ("10:00".into(), "60".into());
    form.ticked.insert(TemplateForm::repeat_box(Weekday::Fri), "on".into());
    match goal {
        "send" => (form.audience, form.stock) = ("private".into(), "1000".into()),
        "code" | "automatic" => form.audience = goal.into(),
        "own" => _ = form.ticked.insert(TemplateForm::OWN_CODES.into(), "on".into()),
        "draw" => {
            let closing = local_time::add_days(now, DRAW_DAYS, &shop.time_zone);
            let closing = shop.time_zone.to_datetime(closing);
            form.closes_at = closing.strftime("%Y-%m-%dT%H:00").to_string();
            (form.allocation, form.stock) = ("draw".into(), "10".into());
            let has_only_texts = texts::is_set_up(notify) && !mail::is_set_up(notify);
            form.who = if has_only_texts { "phone" } else { "email" }.into();
        }
        preset => presets::fill(&mut form, preset, cx.language, shop.currency),
    }
    form
}

/// Returns the name of the goal that a form's choices amount to.
pub(super) fn goal_of(form: &TemplateForm) -> &'static str {
    match (form.audience.as_str(), form.allocation.as_str()) {
        ("code", _) => "code",
        ("automatic", _) => "automatic",
        ("private", _) if !form.has_own_codes() => "send",
        ("drop" | "", "draw") => "draw",
        _ if form.has_own_codes() => "own",
        _ => "drop",
    }
}
