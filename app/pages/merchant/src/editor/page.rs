//! Lays out a coupon's form: what everyone must decide, the folds, and the buttons.

use dibs_domain::{
    series::TIMES_SHOWN, shop::Shop, template_form::TemplateForm, trial_cart::TrialCart,
};
use dibs_engine::{coupons::templates::TemplateWithStock, shops::ManagerAuth};
use dibs_islands::Preview;
use dibs_web::{Language, Problem, RequestContext};
use jiff::Timestamp;
use leptos::prelude::*;

use super::{
    essentials::Editor, fixed::Fixed, goals, parts, posted::Posted, presets, trial, who::WhoChoices,
};
use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        heading::Heading,
        layout::Frame,
        links,
    },
    series::plan,
};

pub async fn show(
    cx: &RequestContext,
    auth: &ManagerAuth,
    existing: Option<&TemplateWithStock>,
    mut posted: Posted,
    mut problem: Option<Problem>,
) -> PageResult {
    let (language, shop, now) = (cx.language, auth.shop(), cx.engine().now());
    let (cart, is_trial) = (TrialCart::of(&posted.typed.ticked), posted.is_trial());
    let fixed = existing.map(|stored| Fixed::of(stored, &posted, now)).unwrap_or_default();
    if let Some(stored) = existing {
        fixed.restore(&mut posted.typed, stored, shop);
    }
    if let Some(problem) = &mut problem {
        fixed.explain(problem, language);
    }
    posted.typed.state_percent_for(language.0);
    if posted.typed.opens_when == "weekly" && !posted.typed.is_weekly() {
        posted.typed.opens_when = "now".into();
    }
    // A photo that waits to be saved has no address yet, and the one that it replaces would mislead.
    let saved_photo = existing.and_then(|stored| dibs_web::photo_path(&stored.template));
    let saved_photo = saved_photo.filter(|_| posted.new_photo.is_none());
    let shown_photo = saved_photo.clone().filter(|_| posted.remove_photo.is_none());
    let stored_skus = existing.map(|it| it.template.spec.input(it.stock.total).all_skus());
    let stored_skus = stored_skus.unwrap_or_default();
    let mut outcome = None;
    if is_trial && problem.is_none() {
        match Box::pin(trial::run(cx, auth, (&posted.typed, &stored_skus), &cart)).await {
            Ok(priced) => outcome = Some(priced),
            Err(error) => problem = Some(cx.problem(&error)),
        }
    }
    let preview = Preview::of_coupon(cx, auth, &posted.typed, shown_photo, &stored_skus).await;
    let who = WhoChoices::load(cx, auth).await?;

    let (typed, goal) = (&posted.typed, goals::goal_of(&posted.typed));
    let form = Form { language, problem: problem.as_ref() };
    let preset = presets::named(&posted.preset);
    let editor = Editor { form, typed, shop, fixed, goal, preset, is_new: existing.is_none() };
    let start = preset.unwrap_or(goal);
    let title = if editor.is_new { format!("editor-goal-{start}") } else { "edit-template".into() };
    let frame = Frame::staff(cx, auth, Section::Offers, language.say(&title));
    Ok(frame.with_islands().refused(form.problem).render(|| {
        let heading = match existing {
            None => parts::heading_of_new(language, shop.id, start),
            Some(TemplateWithStock { template, .. }) => Heading::new(language.say(&title))
                .back(links::template(shop.id, template.id), template.spec.name.clone()),
        };
        let new_photo = |token: &str| {
            let field = hidden(&[("new_photo", token)]);
            view! { {field}<p class="notice info">{language.say("editor-photo-kept")}</p> }.into_any()
        };
        let has_photo = saved_photo.is_some() || posted.new_photo.is_some();
        let is_removed = has_photo.then_some(posted.remove_photo.is_some());
        let times = next_times(typed, shop, now).filter(|_| posted.once.is_some());
        let who_title = if goal == "draw" { "who-title-draw" } else { "who-title-drop" };
        let who = who.fold(form, who_title, typed.guards(), existing.map(|it| it.template.spec.guards));
        let fields = view! {
            <div class="stack">
                {enter_button()}
                {form.alert()}
                {form.once(posted.once.as_deref())}
                {existing.map(|it| form.version(posted.version.as_deref(), &it.version()))}
                {(!fixed.stock).then(|| hidden(&[("as_draft", "yes")]))}
                {saved_photo.as_deref().map(|path| hidden(&[(Preview::PHOTO_FIELD, path)]))}
                {existing.map(|it| hidden(&[(Preview::TEMPLATE_FIELD, it.template.id.to_string().as_str())]))}
                {preset.map(|name| hidden(&[("preset", name)]))}
                {posted.new_photo.as_deref().map(new_photo)}
                {editor.essentials()}
                {times.map(|times| view! { <div class="for-weekly">{plan::next_times(language, shop, times)}</div> })}
                <div class="for-grab">{who}</div>
                {editor.look(is_removed)}
                {editor.conditions()}
                {editor.validity()}
                {editor.giving_fold()}
                <div class="actions editor-actions">
                    {if fixed.stock { form.submit("save") } else { draft_buttons(language, editor.is_new) }}
                </div>
            </div>
        }
        .into_any();
        view! {
            {heading.view()}
            {(editor.is_new && goal == "send").then(|| send_existing(language, shop))}
            <form id="offer" class="editor" method="post" enctype="multipart/form-data" novalidate>
                {fields}
                <div class="stack editor-side">
                    {parts::preview(language, shop.id, preview)}
                    {trial::panel(form, shop, &cart, outcome)}
                </div>
            </form>
        }
        .into_any()
    }))
}

/// Returns the first openings of a weekly schedule, if the form has a valid one.
fn next_times(typed: &TemplateForm, shop: &Shop, now: Timestamp) -> Option<Vec<Timestamp>> {
    let plan = typed.schedule().ok()??.check(shop, now).ok()?;
    let times = Vec::from_iter(plan.free_times(shop, now, &[]).take(TIMES_SHOWN));
    Some(times)
}

/// Renders the form's first button, which is the one that Enter presses. It never publishes.
fn enter_button() -> AnyView {
    view! { <button class="unseen" name="enter" value="yes" tabindex="-1" aria-hidden="true"></button> }
        .into_any()
}

fn draft_buttons(language: Language, is_new: bool) -> AnyView {
    let next_times =
        || view! { <button class="button for-weekly">{language.say("series-preview")}</button> };
    view! {
        <button class="button for-once not-own">{language.say("save-draft")}</button>
        {is_new.then(next_times)}
        <button class="button primary for-drop not-own" name="publish" value="yes">{language.say("step-publish")}</button>
        <button class="button for-private not-own" name="publish" value="give">{language.say("editor-then-give")}</button>
        <button class="button primary for-private not-own" name="publish" value="list">{language.say("editor-then-list")}</button>
        <button class="button primary for-own">{language.say("editor-then-codes")}</button>
    }
    .into_any()
}

fn send_existing(language: Language, shop: &Shop) -> AnyView {
    let link = |path: &str, text: &str| {
        let (href, text) = (format!("{}/{path}", links::shop(shop.id)), language.say(text));
        view! { <a href=href>{text}</a> }.into_any()
    };
    view! {
        <p class="actions hint">
            <span>{language.say("editor-existing")}</span>
            {link("distributions/new", "editor-existing-list")}
            {link("give", "editor-existing-give")}
        </p>
    }
    .into_any()
}
